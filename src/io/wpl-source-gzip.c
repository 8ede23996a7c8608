#include "io/wpl-source-private.h"

#include <isa-l/igzip_lib.h>

#define MAGIC_FIRST_BYTE 0x1F

typedef struct
{
  WplSource source;
  struct inflate_state state;
  gboolean between_members;
  gboolean input_ended;
  guint8 input[WPL_SOURCE_INPUT_SIZE];
} GzipSource;

/* ISA-L loses its place in a header that arrives in pieces, so headers get a full buffer. */
#define HEADER_ROOM (WPL_SOURCE_INPUT_SIZE / 2)

static gboolean
refill (GzipSource *self, GError **error)
{
  struct inflate_state *state = &self->state;
  gssize count;

  memmove (self->input, state->next_in, state->avail_in);
  state->next_in = self->input;
  count = wpl_source_read (self->source.below, self->input + state->avail_in,
                           sizeof self->input - state->avail_in, error);
  state->avail_in += MAX (count, 0);
  self->input_ended = count == 0;
  return count >= 0;
}

/* FALSE if no member follows. */
static gboolean
begin_member (GzipSource *self)
{
  struct inflate_state *state = &self->state;
  struct isal_gzip_header header;
  int status;

  if (state->avail_in == 0)
    return FALSE;

  isal_inflate_reset (state);
  isal_gzip_header_init (&header);
  status = state->next_in[0] == MAGIC_FIRST_BYTE ? isal_read_gzip_header (state, &header)
                                                 : ISAL_INVALID_WRAPPER;
  if (status != ISAL_DECOMP_OK)
    {
      wpl_source_end_with_warning (
          &self->source,
          status == ISAL_END_INPUT ? WPL_WARNING_TRUNCATED : WPL_WARNING_DAMAGED_COMPRESSION, 0);
      return FALSE;
    }
  state->crc_flag = ISAL_GZIP_NO_HDR_VER;
  self->between_members = FALSE;
  return TRUE;
}

static gssize
gzip_decode (WplSource *source, guint8 *buffer, gsize size, GError **error)
{
  GzipSource *self = (GzipSource *) source;
  struct inflate_state *state = &self->state;
  gsize count = 0;

  while (count == 0 && !source->ended)
    {
      gboolean starved;

      if (state->avail_in < (self->between_members ? HEADER_ROOM : 1) && !self->input_ended &&
          !refill (self, error))
        return -1;

      /* Tapes and some copy tools pad a file with zeros. */
      if (self->between_members && state->avail_in > 0 && state->next_in[0] == 0)
        {
          state->next_in++;
          state->avail_in--;
          continue;
        }
      if (self->between_members && !begin_member (self))
        return 0;

      starved = state->avail_in == 0;
      state->next_out = buffer;
      state->avail_out = MIN (size, G_MAXINT32);
      if (isal_inflate (state) < 0)
        wpl_source_end_with_warning (source, WPL_WARNING_DAMAGED_COMPRESSION,
                                     state->next_out - buffer);
      else if (state->block_state == ISAL_BLOCK_FINISH)
        self->between_members = TRUE;
      else if (starved && state->next_out == buffer)
        wpl_source_end_with_warning (source, WPL_WARNING_TRUNCATED, 0);
      count = state->next_out - buffer;
    }
  return count;
}

WplSource *
wpl_gzip_source_try_new (const guint8 *head, gsize size)
{
  GzipSource *self;

  if (size < 2 || head[0] != MAGIC_FIRST_BYTE || head[1] != 0x8B)
    return NULL;

  self = g_new0 (GzipSource, 1);
  self->source.decode = gzip_decode;
  self->between_members = TRUE;
  isal_inflate_init (&self->state);
  self->state.next_in = self->input;
  return &self->source;
}
