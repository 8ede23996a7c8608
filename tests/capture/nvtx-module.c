/* A second module, since NVTX gives each its own table of functions to fill. */

#include <nvtx3/nvToolsExt.h>

void work_in_module (void);

void
work_in_module (void)
{
  nvtxEventAttributes_t event = { NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                  .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                  .message.ascii = "begun in module" };

  nvtxDomainRangePushEx (nvtxDomainCreateA ("library"), &event);
}
