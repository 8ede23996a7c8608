/* The version number and the names of results and callbacks. */

#include "cupti-double.h"

#define RESULT_CASE(result) \
  case result:              \
    return #result
#define RUNTIME_CASE(function)              \
  case CUPTI_RUNTIME_TRACE_CBID_##function: \
    return #function
#define DRIVER_CASE(function)              \
  case CUPTI_DRIVER_TRACE_CBID_##function: \
    return #function

static const char *
get_result_name (CUptiResult result)
{
  switch (result)
    {
      RESULT_CASE (CUPTI_SUCCESS);
      RESULT_CASE (CUPTI_ERROR_INVALID_PARAMETER);
      RESULT_CASE (CUPTI_ERROR_INVALID_OPERATION);
      RESULT_CASE (CUPTI_ERROR_OUT_OF_MEMORY);
      RESULT_CASE (CUPTI_ERROR_MAX_LIMIT_REACHED);
      RESULT_CASE (CUPTI_ERROR_NOT_COMPATIBLE);
      RESULT_CASE (CUPTI_ERROR_NOT_INITIALIZED);
      RESULT_CASE (CUPTI_ERROR_INVALID_KIND);
      RESULT_CASE (CUPTI_ERROR_HARDWARE_BUSY);
      RESULT_CASE (CUPTI_ERROR_NOT_SUPPORTED);
      RESULT_CASE (CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
      RESULT_CASE (CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
      RESULT_CASE (CUPTI_ERROR_UNKNOWN);
    default:
      return NULL;
    }
}

static const char *
get_runtime_function_name (uint32_t cbid)
{
  switch (cbid)
    {
      RUNTIME_CASE (cudaLaunchKernel_v7000);
      RUNTIME_CASE (cudaGraphLaunch_v10000);
      RUNTIME_CASE (cudaMemcpyAsync_v3020);
      RUNTIME_CASE (cudaMemcpyPeerAsync_v4000);
      RUNTIME_CASE (cudaMemsetAsync_v3020);
      RUNTIME_CASE (cudaDeviceSynchronize_v3020);
      RUNTIME_CASE (cudaDeviceReset_v3020);
    default:
      return NULL;
    }
}

static const char *
get_driver_function_name (uint32_t cbid)
{
  switch (cbid)
    {
      DRIVER_CASE (cuLaunchKernel);
      DRIVER_CASE (cuGraphLaunch);
    default:
      return NULL;
    }
}

DOUBLE_EXPORT CUptiResult
cuptiGetVersion (uint32_t *version)
{
  ENTER (rules_enter_query);
  if (version == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  *version = BY_RELEASE (18, 130001);
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiGetResultString (CUptiResult result, const char **str)
{
  ENTER (rules_enter_query);
  if (str == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  *str = get_result_name (result);
  return *str != NULL ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

DOUBLE_EXPORT CUptiResult
cuptiGetCallbackName (CUpti_CallbackDomain domain, uint32_t cbid, const char **name)
{
  ENTER (rules_enter);
  if (name == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  *name = NULL;
  if (domain == CUPTI_CB_DOMAIN_RUNTIME_API)
    *name = get_runtime_function_name (cbid);
  else if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
    *name = get_driver_function_name (cbid);
  return *name != NULL ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}
