#include "capture/collector/wpl-cupti-library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof (array) / sizeof (array)[0])

static const char *const majors[] = { "13", "12" };

static void *
open_in (const char *folder, const char *subfolder, const char *major, int flags)
{
  char path[2 * PATH_MAX];

  snprintf (path, sizeof path, "%s%slibcupti.so.%s", folder, subfolder, major);
  return dlopen (path, RTLD_NOW | RTLD_LOCAL | flags);
}

static void *
open_any_version (const char *folder, const char *subfolder, int flags)
{
  void *library = NULL;

  for (size_t i = 0; library == NULL && folder != NULL && i < LENGTH (majors); i++)
    library = open_in (folder, subfolder, majors[i], flags);
  return library;
}

static int
find_cudart (struct dl_phdr_info *module, size_t size, void *path)
{
  return strstr (module->dlpi_name, "/libcudart.so.") != NULL &&
         snprintf (path, PATH_MAX, "%s", module->dlpi_name) < PATH_MAX;
}

/* The program's own CUDA comes with the CUPTI that matches it. */
static void *
open_beside_cudart (void)
{
  static const char *const layouts[] = { "/", "/../../cuda_cupti/lib/", "/../extras/CUPTI/lib64/",
                                         "/../../../extras/CUPTI/lib64/" };
  char folder[PATH_MAX];
  void *library = NULL;
  char *name, *major;

  if (!dl_iterate_phdr (find_cudart, folder))
    return NULL;

  name = strstr (folder, "/libcudart.so.");
  major = name + strlen ("/libcudart.so.");
  major[strcspn (major, ".")] = '\0';
  *name = '\0';
  for (size_t i = 0; library == NULL && i < LENGTH (layouts); i++)
    library = open_in (folder, layouts[i], major, 0);
  return library;
}

/* Asking the loader by name would prefer the system's newer version to the one chosen here. */
static void *
open_on_library_path (void)
{
  const char *entry = getenv ("LD_LIBRARY_PATH");
  void *library = NULL;

  while (library == NULL && entry != NULL && *entry != '\0')
    {
      size_t length = strcspn (entry, ":");
      char folder[PATH_MAX];

      snprintf (folder, sizeof folder, "%.*s", (int) length, entry);
      if (length > 0)
        library = open_any_version (folder, "/", 0);
      entry += length + (entry[length] == ':');
    }
  return library;
}

static void *
open_installed (void)
{
  const char *const toolkits[] = { getenv ("CUDA_HOME"), getenv ("CUDA_PATH"), "/usr/local/cuda",
                                   "/opt/cuda" };
  void *library = open_beside_cudart ();

  if (library == NULL)
    library = open_on_library_path ();
  if (library == NULL)
    library = open_any_version ("", "", 0);
  for (size_t i = 0; library == NULL && i < 2 * LENGTH (toolkits); i++)
    library =
        open_any_version (toolkits[i / 2], i % 2 == 0 ? "/extras/CUPTI/lib64/" : "/lib64/", 0);
  return library;
}

bool
wpl_cupti_open (WplCupti *cupti, char *reason, size_t reason_size)
{
  const char *chosen = getenv ("WARPLINE_CUPTI");
  bool is_chosen = chosen != NULL && *chosen != '\0';
  /* Two copies in one process can crash, so one that is already loaded always wins. */
  void *library = open_any_version ("", "", RTLD_NOLOAD);
  const char *missing = NULL;

  if (library == NULL)
    library = is_chosen ? dlopen (chosen, RTLD_NOW | RTLD_LOCAL) : open_installed ();
  if (library == NULL)
    {
      snprintf (reason, reason_size, "%s",
                is_chosen ? dlerror () : "no libcupti.so.13 or libcupti.so.12 was found");
      return false;
    }

#define LOOK_UP(name)                                                       \
  if ((cupti->name = (__typeof__ (name) *) dlsym (library, #name)) == NULL) \
    missing = #name;
  WPL_CUPTI_FUNCTIONS (LOOK_UP)

  if (missing != NULL)
    snprintf (reason, reason_size, "the library has no %s", missing);
  return missing == NULL;
}
