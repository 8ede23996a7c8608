/* UTF-16 and UTF-32, as PowerShell and Windows editors save text. GCharsetConverter would fail the
 * whole file on one bad surrogate or a last odd byte. */

#include "io/wpl-source-private.h"

#define REPLACEMENT_CHARACTER 0xFFFD

typedef struct
{
  WplSource source;
  guint width;
  gboolean big_endian;
  gunichar high_surrogate;
  gsize output_size;
  gsize output_used;
  guint8 input[WPL_SOURCE_INPUT_SIZE];
  char output[WPL_SOURCE_INPUT_SIZE / 2 * 3 + 8];
} WideSource;

static gunichar
read_unit (const guint8 *at, guint width, gboolean big_endian)
{
  gunichar unit = 0;

  for (guint i = 0; i < width; i++)
    unit = unit << 8 | at[big_endian ? i : width - 1 - i];
  return unit;
}

static void
put_character (WideSource *self, gunichar c)
{
  if (!g_unichar_validate (c))
    {
      wpl_warnings_add (&self->source.warnings, WPL_WARNING_INVALID_UTF8, 1,
                        self->source.produced + self->output_size);
      c = REPLACEMENT_CHARACTER;
    }
  self->output_size += g_unichar_to_utf8 (c, self->output + self->output_size);
}

static void
put_unit (WideSource *self, gunichar unit)
{
  gunichar high = self->high_surrogate;

  self->high_surrogate = 0;
  if (high != 0 && unit >= 0xDC00 && unit <= 0xDFFF)
    unit = 0x10000 + ((high - 0xD800) << 10) + (unit - 0xDC00);
  else if (high != 0)
    put_character (self, high);

  if (unit < 0x80)
    self->output[self->output_size++] = unit;
  else if (unit >= 0xD800 && unit <= 0xDBFF)
    self->high_surrogate = unit;
  else
    put_character (self, unit);
}

static gssize
wide_decode (WplSource *source, guint8 *buffer, gsize size, GError **error)
{
  WideSource *self = (WideSource *) source;

  if (self->output_used == self->output_size)
    {
      gssize count = wpl_source_read (source->below, self->input, sizeof self->input, error);

      if (count < 0)
        return -1;
      self->output_used = self->output_size = 0;
      for (gssize i = 0; i + self->width <= count; i += self->width)
        put_unit (self, read_unit (self->input + i, self->width, self->big_endian));
    }

  size = MIN (size, self->output_size - self->output_used);
  memcpy (buffer, self->output + self->output_used, size);
  self->output_used += size;
  return size;
}

WplSource *
wpl_wide_source_try_new (const guint8 *head, gsize size)
{
  for (guint width = 4; width >= 2 && size >= 4; width -= 2)
    for (gboolean big_endian = FALSE; big_endian <= TRUE; big_endian++)
      {
        gunichar first = read_unit (head, width, big_endian);
        WideSource *self;

        if (first != 0xFEFF && (first == 0 || first > '{' || strchr ("[{ \t\r\n", first) == NULL))
          continue;

        self = g_new0 (WideSource, 1);
        self->source.decode = wide_decode;
        self->width = width;
        self->big_endian = big_endian;
        return &self->source;
      }
  return NULL;
}
