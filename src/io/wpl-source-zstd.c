#include "io/wpl-source-private.h"

#include <zstd.h>

/* As `zstd --long=31` writes; the library's default would refuse such files. */
#define MAX_WINDOW_LOG 31
#define BLOCK_HEADER_SIZE 3

typedef struct
{
  WplSource source;
  ZSTD_DStream *stream;
  ZSTD_inBuffer pending;
  gsize wanted;         /* the input that the next block takes; 0 between frames */
  gboolean has_backlog; /* the decoder may hold output that there was no room for */
  guint8 input[WPL_SOURCE_INPUT_SIZE];
} ZstdSource;

static gssize
zstd_decode (WplSource *source, guint8 *buffer, gsize size, GError **error)
{
  ZstdSource *self = (ZstdSource *) source;
  ZSTD_outBuffer output = { buffer, size, 0 };

  while (output.pos == 0 && !source->ended)
    {
      ZSTD_inBuffer input = self->pending;
      size_t status;

      if (input.pos == input.size && !self->has_backlog)
        {
          gssize count = wpl_source_read (source->below, self->input, sizeof self->input, error);

          if (count == 0 && self->wanted != 0)
            wpl_source_end_with_warning (source, WPL_WARNING_TRUNCATED, 0);
          if (count <= 0)
            return count;
          input = self->pending = (ZSTD_inBuffer){ self->input, count, 0 };
        }

      /* A failing call does not say what it wrote, so a call ends with its block. The decoder also
       * asks for the next block's header, which may be what is damaged. */
      input.size = MIN (input.size,
                        input.pos + (self->has_backlog ? 0
                                                       : MAX (self->wanted, BLOCK_HEADER_SIZE + 1) -
                                                             BLOCK_HEADER_SIZE));
      status = ZSTD_decompressStream (self->stream, &output, &input);
      self->pending.pos = input.pos;
      self->wanted = status;
      self->has_backlog = output.pos == output.size && status != 0;
      if (ZSTD_isError (status))
        wpl_source_end_with_warning (source, WPL_WARNING_DAMAGED_COMPRESSION, output.pos);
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
