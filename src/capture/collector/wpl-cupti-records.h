/* Writes CUPTI's activity records to the sink. */

#pragma once

#include "capture/collector/wpl-cupti-library.h"

void wpl_cupti_write_records (const WplCupti *cupti, uint8_t *buffer, size_t size);
