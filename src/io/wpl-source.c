#include "io/wpl-source-private.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "model/wpl-error.h"

#define MAX_LAYERS 3

typedef struct
{
  WplSource source;
  GInputStream *stream;
  guint64 size;
  WplProgress *progress;
} StreamSource;

static gssize
stream_decode (WplSource *source, guint8 *buffer, gsize size, GError **error)
{
  StreamSource *self = (StreamSource *) source;

  wpl_progress_set (self->progress, source->produced, self->size);
  return g_input_stream_read (self->stream, buffer, size, source->cancellable, error);
}

static void
stream_finalize (WplSource *source)
{
  g_object_unref (((StreamSource *) source)->stream);
}

void
wpl_source_end_with_warning (WplSource *self, WplWarningCause cause, gsize pending)
{
  wpl_warnings_add (&self->warnings, cause, 1, self->produced + pending);
  self->ended = TRUE;
}

gssize
wpl_source_read (WplSource *self, void *buffer, gsize size, GError **error)
{
  gsize filled = MIN (size, self->head_size - self->head_used);

  memcpy (buffer, self->head + self->head_used, filled);
  self->head_used += filled;

  while (filled < size && !self->ended)
    {
      gssize count = self->decode (self, (guint8 *) buffer + filled, size - filled, error);

      if (count < 0)
        return -1;
      self->ended |= count == 0;
      self->produced += count;
      filled += count;
    }
  return filled;
}

static WplSource *
next_layer (WplSource *below)
{
  const guint8 *head = (const guint8 *) below->head;
  WplSource *layer = wpl_gzip_source_try_new (head, below->head_size);

  if (layer == NULL)
    layer = wpl_zstd_source_try_new (head, below->head_size);
  if (layer == NULL)
    layer = wpl_wide_source_try_new (head, below->head_size);
  return layer;
}

WplSource *
wpl_source_new (GInputStream *stream,
                guint64 size,
                WplProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  StreamSource *bottom = g_new0 (StreamSource, 1);
  g_autoptr (WplSource) top = &bottom->source;

  top->decode = stream_decode;
  top->finalize = stream_finalize;
  bottom->stream = g_object_ref (stream);
  bottom->size = size;
  bottom->progress = progress;

  for (guint depth = 0; depth <= MAX_LAYERS; depth++)
    {
      WplSource *layer;
      gssize head_size;

      top->cancellable = cancellable;
      head_size = wpl_source_read (top, top->head, WPL_SOURCE_HEAD_SIZE, error);
      if (head_size < 0)
        return NULL;
      top->head_size = head_size;

      layer = next_layer (top);
      if (layer == NULL)
        return g_steal_pointer (&top);
      layer->below = top;
      top = layer;
    }

  g_set_error_literal (error, WPL_ERROR, WPL_ERROR_LIMIT,
                       _ ("The file is compressed or encoded more than three times over"));
  return NULL;
}

WplSource *
wpl_source_open (const char *path, WplProgress *progress, GCancellable *cancellable, GError **error)
{
  /* Without O_NONBLOCK, opening a pipe that has no writer yet could not be cancelled. */
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                   : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  g_autoptr (GInputStream) stream = NULL;
  struct stat status;

  if (fd < 0)
    {
      int saved_errno = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (saved_errno),
                           g_strerror (saved_errno));
      return NULL;
    }

  stream = g_unix_input_stream_new (fd, TRUE);
  return wpl_source_new (stream,
                         fstat (fd, &status) == 0 && S_ISREG (status.st_mode) ? status.st_size : 0,
                         progress, cancellable, error);
}

void
wpl_source_free (WplSource *self)
{
  if (self->finalize != NULL)
    self->finalize (self);
  g_clear_pointer (&self->below, wpl_source_free);
  g_free (self);
}

const char *
wpl_source_get_head (WplSource *self, gsize *size)
{
  *size = self->head_size;
  return self->head;
}

void
wpl_source_collect_warnings (WplSource *self, WplWarnings *warnings)
{
  for (; self != NULL; self = self->below)
    wpl_warnings_merge (warnings, &self->warnings);
}
