/* The callback API: one subscriber, which can be told that a context is about to be destroyed. */

#include <stdatomic.h>

#include "cupti-double.h"

struct CUpti_Subscriber_st
{
  _Atomic (CUpti_CallbackFunc) callback;
  void *userdata;
  atomic_bool wants_context_destroy;
};

static struct CUpti_Subscriber_st only_subscriber;

static bool
is_subscribed (CUpti_SubscriberHandle subscriber)
{
  return subscriber == &only_subscriber && subscriber->callback != NULL;
}

DOUBLE_EXPORT CUptiResult
cuptiSubscribe (CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback, void *userdata)
{
  ENTER (rules_enter_initialisation);
  if (subscriber == NULL || callback == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;
  if (atomic_exchange (&only_subscriber.callback, callback) != NULL)
    rules_break ("second-subscriber");

  only_subscriber.userdata = userdata;
  *subscriber = &only_subscriber;
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiUnsubscribe (CUpti_SubscriberHandle subscriber)
{
  ENTER (rules_enter);
  if (!is_subscribed (subscriber))
    return CUPTI_ERROR_INVALID_PARAMETER;

  subscriber->wants_context_destroy = false;
  subscriber->callback = NULL;
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiEnableCallback (uint32_t enable,
                     CUpti_SubscriberHandle subscriber,
                     CUpti_CallbackDomain domain,
                     CUpti_CallbackId cbid)
{
  ENTER (rules_enter_initialisation);
  if (!is_subscribed (subscriber))
    return CUPTI_ERROR_INVALID_PARAMETER;

  if (domain == CUPTI_CB_DOMAIN_RESOURCE && cbid == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
    subscriber->wants_context_destroy = enable != 0;
  return CUPTI_SUCCESS;
}

void
subscriber_announce_context_destroy (void)
{
  static char opaque_context;
  CUpti_ResourceData resource = { .context = (CUcontext) &opaque_context };
  CUpti_CallbackFunc callback = only_subscriber.callback;

  if (callback != NULL && only_subscriber.wants_context_destroy)
    callback (only_subscriber.userdata, CUPTI_CB_DOMAIN_RESOURCE,
              CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, &resource);
}
