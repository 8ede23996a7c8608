#include "io/wpl-sink.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include "io/wpl-path.h"

#define PACKED_SIZE (256 * 1024)

struct _WplSink
{
  int fd;
  char *path;
  char *temporary; /* NULL if written directly, and once committed */
  gboolean replaces;

  struct isal_zstream *gzip;
  ZSTD_CCtx *zstd;
  guint8 *packed;
};

static gboolean
fail (int code, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return FALSE;
}

gboolean
wpl_sink_is_direct (const char *path)
{
  GStatBuf status;

  return g_str_equal (path, "-") || (g_stat (path, &status) == 0 && !S_ISREG (status.st_mode));
}

static gboolean
open_temporary (WplSink *self, const char *path, GError **error)
{
  g_autofree char *folder = NULL;
  g_autofree char *temporary = NULL;
  GStatBuf old;

  if (*path == '\0' || g_str_has_suffix (path, "/"))
    return fail (ENOENT, error);

  /* Resolved, so that a symbolic link stays one. */
  self->path = wpl_path_resolve (path, NULL);
  self->replaces = g_stat (self->path, &old) == 0;
  if (self->replaces ? g_access (self->path, W_OK) != 0 : errno != ENOENT)
    return fail (errno, error);

  folder = g_path_get_dirname (self->path);
  temporary = g_build_filename (folder, ".warpline-XXXXXX", NULL);
  self->fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, self->replaces ? 0600 : 0666);
  if (self->fd < 0)
    return fail (errno, error);
  self->temporary = g_steal_pointer (&temporary);

  if (self->replaces && fchmod (self->fd, old.st_mode & 0777) != 0)
    g_debug ("The file system keeps no permissions: %s", g_strerror (errno));
  return TRUE;
}

static void
choose_compression (WplSink *self, const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  if (g_str_has_suffix (lower, ".gz"))
    {
      self->gzip = g_new0 (struct isal_zstream, 1);
      isal_deflate_init (self->gzip);
      self->gzip->gzip_flag = IGZIP_GZIP;
      self->gzip->level = 2;
      self->gzip->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
      self->gzip->level_buf = g_malloc0 (ISAL_DEF_LVL2_DEFAULT);
    }
  else if (g_str_has_suffix (lower, ".zst"))
    {
      self->zstd = ZSTD_createCCtx ();
      if (self->zstd == NULL)
        g_error ("Out of memory");
      ZSTD_CCtx_setParameter (self->zstd, ZSTD_c_checksumFlag, 1);
    }
  self->packed = g_malloc (PACKED_SIZE);
}

WplSink *
wpl_sink_open (const char *path, GError **error)
{
  g_autoptr (WplSink) self = g_new0 (WplSink, 1);

  self->fd = -1;
  if (wpl_sink_is_direct (path))
    {
      self->fd = g_str_equal (path, "-") ? fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : g_open (path, O_WRONLY | O_CLOEXEC, 0);
      if (self->fd < 0)
        {
          fail (errno, error);
          return NULL;
        }
    }
  else if (!open_temporary (self, path, error))
    return NULL;

  choose_compression (self, path);
  return g_steal_pointer (&self);
}

static gboolean
write_all (WplSink *self, const void *bytes, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize count = write (self->fd, (const char *) bytes + done, size - done);

      if (count >= 0)
        done += count;
      else if (errno == EAGAIN) /* standard output may have been left non-blocking */
        g_poll (&(GPollFD){ self->fd, G_IO_OUT, 0 }, 1, -1);
      else if (errno != EINTR)
        return fail (errno, error);
    }
  return TRUE;
}

static gboolean
fail_to_compress (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Compression failed"));
  return FALSE;
}

static gboolean
write_gzip (WplSink *self, const char *bytes, gsize size, gboolean is_last, GError **error)
{
  struct isal_zstream *stream = self->gzip;

  g_return_val_if_fail (size <= G_MAXUINT32, FALSE);

  stream->next_in = (guint8 *) bytes;
  stream->avail_in = size;
  stream->end_of_stream = is_last;
  do
    {
      stream->next_out = self->packed;
      stream->avail_out = PACKED_SIZE;
      if (isal_deflate (stream) != COMP_OK)
        return fail_to_compress (error);
      if (!write_all (self, self->packed, PACKED_SIZE - stream->avail_out, error))
        return FALSE;
    }
  while (is_last ? stream->internal_state.state != ZSTATE_END : stream->avail_in > 0);
  return TRUE;
}

static gboolean
write_zstd (WplSink *self, const char *bytes, gsize size, gboolean is_last, GError **error)
{
  ZSTD_inBuffer in = { bytes, size, 0 };
  size_t left;

  do
    {
      ZSTD_outBuffer out = { self->packed, PACKED_SIZE, 0 };

      left = ZSTD_compressStream2 (self->zstd, &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError (left))
        return fail_to_compress (error);
      if (!write_all (self, self->packed, out.pos, error))
        return FALSE;
    }
  while (is_last ? left > 0 : in.pos < in.size);
  return TRUE;
}

static gboolean
write_piece (WplSink *self, const char *bytes, gsize size, gboolean is_last, GError **error)
{
  if (self->gzip != NULL)
    return write_gzip (self, bytes, size, is_last, error);
  if (self->zstd != NULL)
    return write_zstd (self, bytes, size, is_last, error);
  return write_all (self, bytes, size, error);
}

gboolean
wpl_sink_write (WplSink *self, const char *bytes, gsize size, GError **error)
{
  return write_piece (self, bytes, size, FALSE, error);
}

gboolean
wpl_sink_commit (WplSink *self, GCancellable *cancellable, GError **error)
{
  int fd = self->fd;

  if (!write_piece (self, "", 0, TRUE, error))
    return FALSE;

  /* Only where a power cut could otherwise cost the old file too: it takes long. */
  if (self->replaces && fsync (fd) != 0 && errno != EINVAL)
    return fail (errno, error);
  self->fd = -1;
  if (close (fd) != 0 && errno != EINTR)
    return fail (errno, error);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (self->temporary != NULL && g_rename (self->temporary, self->path) != 0)
    return fail (errno, error);
  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

void
wpl_sink_free (WplSink *self)
{
  if (self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    g_unlink (self->temporary);
  if (self->gzip != NULL)
    g_free (self->gzip->level_buf);
  ZSTD_freeCCtx (self->zstd);
  g_free (self->gzip);
  g_free (self->packed);
  g_free (self->temporary);
  g_free (self->path);
  g_free (self);
}
