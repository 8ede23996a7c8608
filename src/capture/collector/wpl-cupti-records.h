/* Writes CUPTI's activity records to the sink. */

#pragma once

#include "capture/collector/wpl-cupti-library.h"

/* Returns why the buffer could not be read to its end, if it could not. */
CUptiResult wpl_cupti_write_records (const WplCupti *cupti, uint8_t *buffer, size_t size);
