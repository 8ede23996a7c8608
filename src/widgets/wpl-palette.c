#include "widgets/wpl-palette.h"

#include <math.h>

/* In OKLCh, where equal lightness looks equal, so that one text colour reads on all slices. */
typedef struct
{
  double first_hue;
  double last_hue;
  double chroma;
} Family;

static const Family families[WPL_N_KINDS] = {
  [WPL_KIND_OTHER] = { 0, 360, 0.08 },        [WPL_KIND_REGION] = { 215, 345, 0.15 },
  [WPL_KIND_ANNOTATION] = { 295, 330, 0.09 }, [WPL_KIND_PYTHON] = { 90, 200, 0.04 },
  [WPL_KIND_OPERATOR] = { 205, 265, 0.075 },  [WPL_KIND_BACKWARD] = { 270, 290, 0.07 },
  [WPL_KIND_API] = { 45, 75, 0.11 },          [WPL_KIND_KERNEL] = { 125, 190, 0.12 },
  [WPL_KIND_COLLECTIVE] = { 0, 20, 0.11 },    [WPL_KIND_COPY] = { 85, 100, 0.13 },
  [WPL_KIND_MEMSET] = { 100, 110, 0.09 },     [WPL_KIND_GPU_ANNOTATION] = { 295, 330, 0.05 },
  [WPL_KIND_SYNC] = { 40, 60, 0.02 },         [WPL_KIND_PROFILER] = { 0, 0, 0 },
};

const WplPalette *
wpl_palette_get (gboolean is_dark)
{
  static const WplPalette light = {
    .background = 0xFFFFFFFF,
    .heading = 0xFFF3F3F3,
    .line = 0xFFE0E0E0,
    .grid = 0xFFF0F0F0,
    .text = 0xFF1E1E1E,
    .dim_text = 0xFF696969,

    .region_text = 0xFFFFFFFF,
    .counter = 0xFF8DB6E8,
  };
  static const WplPalette dark = {
    .is_dark = TRUE,
    .background = 0xFF1E1E1E,
    .heading = 0xFF2B2B2B,
    .line = 0xFF3A3A3A,
    .grid = 0xFF292929,
    .text = 0xFFF5F5F5,
    .dim_text = 0xFFA6A6A6,

    .region_text = 0xFFFFFFFF,
    .counter = 0xFF426A9C,
  };

  return is_dark ? &dark : &light;
}

static WplColor
encode_channel (double linear)
{
  double value = CLAMP (linear, 0, 1);

  return lround (255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow (value, 1 / 2.4) - 0.055));
}

/* The matrices are those of CSS Color 4. */
static WplColor
from_oklch (double lightness, double chroma, double hue)
{
  double a = chroma * cos (hue * G_PI / 180);
  double b = chroma * sin (hue * G_PI / 180);
  double l = pow (lightness + 0.3963378 * a + 0.2158038 * b, 3);
  double m = pow (lightness - 0.1055613 * a - 0.0638542 * b, 3);
  double s = pow (lightness - 0.0894842 * a - 1.2914855 * b, 3);

  return 0xFF000000 | encode_channel (4.0767417 * l - 3.3077116 * m + 0.2309699 * s) << 16 |
         encode_channel (-1.2684380 * l + 2.6097574 * m - 0.3413194 * s) << 8 |
         encode_channel (-0.0041961 * l - 0.7034186 * m + 1.7076147 * s);
}

WplColor
wpl_palette_color_slice (const WplPalette *self, const WplLabel *label)
{
  const Family *family = &families[label->kind];
  guint32 hash = g_str_hash (label->name) * 0x9E3779B1u;
  double hue = (hash >> 24) / 255.0;
  double shade = (hash >> 16 & 0xFF) / 255.0;
  /* Regions are what the user asked about, so they alone are in strong colours. */
  double darkest = label->kind == WPL_KIND_REGION ? 0.43 : self->is_dark ? 0.41 : 0.76;

  return from_oklch (darkest + 0.1 * shade, family->chroma * (self->is_dark ? 0.85 : 1),
                     family->first_hue + hue * (family->last_hue - family->first_hue));
}

void
wpl_color_use (WplColor color, cairo_t *cr)
{
  cairo_set_source_rgb (cr, (color >> 16 & 0xFF) / 255.0, (color >> 8 & 0xFF) / 255.0,
                        (color & 0xFF) / 255.0);
}
