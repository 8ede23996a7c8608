#include "io/recording/wpl-events-file.h"

#include <fcntl.h>
#include <unistd.h>

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GStrv
wpl_events_file_list (const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  GPtrArray *paths;
  const char *name;

  if (dir == NULL)
    return NULL;

  paths = g_ptr_array_new ();
  while ((name = g_dir_read_name (dir)) != NULL)
    if (name[0] != '.' && g_str_has_suffix (name, WPL_RECORDING_EVENTS_SUFFIX))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_paths);
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}

gboolean
wpl_events_file_read_header (const char *path, WplEventsHeader *header)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gboolean is_read = fd >= 0 && pread (fd, header, sizeof *header, 0) == sizeof *header;

  if (fd >= 0)
    close (fd);
  header->name[sizeof header->name - 1] = '\0';
  return is_read && memcmp (header->magic, WPL_EVENTS_MAGIC, sizeof header->magic) == 0;
}

static gboolean
visit_records (const WplChunkHeader *chunk, guint64 offset, WplRecordFunc func, gpointer user_data)
{
  const char *at = (const char *) (chunk + 1);
  const char *end = at + (guint32) chunk->commit;

  while (at < end)
    {
      const WplRecord *head = (const WplRecord *) (gconstpointer) at;
      WplRecordView view = { .tid = chunk->tid,
                             .offset = offset + (at - (const char *) chunk),
                             .text = "",
                             .second_text = "" };
      gsize size = 8 * (gsize) head->size;
      gsize fixed_size = 8 * (gsize) head->text_offset;

      if (fixed_size == 0 || fixed_size > size || size > (gsize) (end - at) ||
          (fixed_size < size && at[size - 1] != '\0'))
        return FALSE;

      memset (&view.as, 0, sizeof view.as);
      memcpy (&view.as, at, MIN (fixed_size, sizeof view.as));
      if (fixed_size < size)
        {
          gsize first_size = strlen (at + fixed_size) + 1;

          view.text = at + fixed_size;
          if (fixed_size + first_size < size)
            view.second_text = view.text + first_size;
        }
      func (&view, user_data);
      at += size;
    }
  return TRUE;
}

static gboolean
is_plausible (const WplChunkHeader *chunk)
{
  guint32 used = chunk->commit;

  return chunk->magic == WPL_CHUNK_MAGIC && chunk->size != 0 &&
         chunk->size % WPL_CHUNK_ALIGNMENT == 0 && chunk->size <= WPL_CHUNK_MAX_SIZE &&
         used % 8 == 0 && used <= chunk->size - sizeof *chunk;
}

static gboolean
is_blank (const char *block, gsize size)
{
  return block[0] == '\0' && memcmp (block, block + 1, size - 1) == 0;
}

gboolean
wpl_events_file_foreach (const char *path,
                         WplRecordFunc func,
                         gpointer user_data,
                         WplWarnings *warnings,
                         GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);
  g_autofree WplChunkHeader *chunk = g_malloc (WPL_CHUNK_MAX_SIZE);
  gboolean in_damage = FALSE;

  for (guint64 offset = WPL_CHUNK_ALIGNMENT, step; stream != NULL; offset += step)
    {
      gsize size, wanted, rest = 0;
      gboolean is_sound;

      if (!g_seekable_seek (G_SEEKABLE (stream), offset, G_SEEK_SET, cancellable, error) ||
          !g_input_stream_read_all (G_INPUT_STREAM (stream), chunk, WPL_CHUNK_ALIGNMENT, &size,
                                    cancellable, error))
        return FALSE;
      if (size == 0)
        return TRUE;

      step = WPL_CHUNK_ALIGNMENT;
      if (is_blank ((const char *) chunk, size))
        continue;

      is_sound = size >= sizeof *chunk && is_plausible (chunk);
      wanted = is_sound ? sizeof *chunk + (guint32) chunk->commit : 0;
      if (wanted > size && !g_input_stream_read_all (G_INPUT_STREAM (stream), (char *) chunk + size,
                                                     wanted - size, &rest, cancellable, error))
        return FALSE;

      is_sound = is_sound && size + rest >= wanted &&
                 wpl_chunk_commit_extend (0, chunk + 1, (guint32) chunk->commit) == chunk->commit &&
                 visit_records (chunk, offset, func, user_data);
      if (is_sound)
        step = chunk->size;
      else if (!in_damage)
        wpl_warnings_add (warnings, WPL_WARNING_DAMAGED_CHUNK, 1, offset);
      in_damage = !is_sound;
    }
  return FALSE;
}
