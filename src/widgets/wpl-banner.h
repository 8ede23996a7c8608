/* A message across the top of a view, which stays until it is dismissed. Its text is never markup.
 */

#pragma once

#include <adwaita.h>

#define WPL_TYPE_BANNER (wpl_banner_get_type ())
G_DECLARE_FINAL_TYPE (WplBanner, wpl_banner, WPL, BANNER, AdwBin)

typedef enum
{
  WPL_BANNER_NOTE,
  WPL_BANNER_WARNING,
  WPL_BANNER_ERROR,
} WplBannerTone;

/* @quote, if not NULL, goes below the message in a fixed-width font. */
void wpl_banner_show (WplBanner *self, WplBannerTone tone, const char *message, const char *quote);
void wpl_banner_hide (WplBanner *self);
