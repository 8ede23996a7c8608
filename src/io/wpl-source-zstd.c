#include "io/wpl-source-private.h"

#include <zstd.h>

/* As `zstd --long=31` writes; the library's default would refuse such files. */
#define MAX_WINDOW_LOG 31

typedef struct
{
  WplSource source;
  ZSTD_DStream *stream;
  ZSTD_inBuffer pending;
  gboolean inside_frame;
  guint8 input[WPL_SOURCE_INPUT_SIZE];
} ZstdSource;

static gssize
zstd_decode (WplSource *source, guint8 *buffer, gsize size, GError **error)
{
  ZstdSource *self = (ZstdSource *) source;
  /* A failing call does not say what it wrote, so each is kept to about one block. */
  ZSTD_outBuffer output = { buffer, MIN (size, ZSTD_BLOCKSIZE_MAX), 0 };

  while (output.pos == 0 && !source->ended)
    {
      size_t status;

      if (self->pending.pos == self->pending.size)
        {
          gssize count = wpl_source_read (source->below, self->input, sizeof self->input, error);

          if (count < 0 || (count == 0 && !self->inside_frame))
            return count;
          self->pending = (ZSTD_inBuffer){ self->input, count, 0 };
        }

      status = ZSTD_decompressStream (self->stream, &output, &self->pending);
      self->inside_frame = status != 0;
      if (ZSTD_isError (status))
        wpl_source_end_with_warning (source, WPL_WARNING_DAMAGED_COMPRESSION, output.pos);
      else if (self->inside_frame && self->pending.size == 0 && output.pos == 0)
        wpl_source_end_with_warning (source, WPL_WARNING_TRUNCATED, 0);
    }
  return output.pos;
}

static void
zstd_finalize (WplSource *source)
{
  ZSTD_freeDStream (((ZstdSource *) source)->stream);
}

WplSource *
wpl_zstd_source_try_new (const guint8 *head, gsize size)
{
  guint32 magic = size < 4 ? 0 : head[0] | head[1] << 8 | head[2] << 16 | (guint32) head[3] << 24;
  ZstdSource *self;

  /* pzstd starts with a skippable frame. */
  if (magic != ZSTD_MAGICNUMBER &&
      (magic & ZSTD_MAGIC_SKIPPABLE_MASK) != ZSTD_MAGIC_SKIPPABLE_START)
    return NULL;

  self = g_new0 (ZstdSource, 1);
  self->source.decode = zstd_decode;
  self->source.finalize = zstd_finalize;
  self->stream = ZSTD_createDStream ();
  ZSTD_DCtx_setParameter (self->stream, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
  return &self->source;
}
