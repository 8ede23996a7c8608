/* The doubles are built with hidden visibility, so that two of them in one process stay apart. */

#pragma once

#define DOUBLE_EXPORT __attribute__ ((visibility ("default")))
