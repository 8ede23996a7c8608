/* NVTX's injection interface. It needs neither a GPU nor CUPTI. */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdlib.h>
#include <wchar.h>

#include "capture/collector/wpl-sink.h"

/* Keeps the keys of a domain's stack apart from range ids. */
#define STACK_KEY(domain_id) (UINT64_C (1) << 63 | (domain_id))
#define WIDE_TEXT_SIZE 1024

/* Handles live as long as the process, since a program may use one after destroying it. */
struct nvtxDomainRegistration_st
{
  struct nvtxDomainRegistration_st *next;
  uint32_t id;
  char name[];
};

WPL_EXPORT int InitializeInjectionNvtx2 (NvtxGetExportTableFunc_t get_export_table);

static struct nvtxDomainRegistration_st *domains;

static const char *
narrow (const wchar_t *wide, char buffer[WIDE_TEXT_SIZE])
{
  char *out = buffer;

  for (; wide != NULL && *wide != 0 && out < buffer + WIDE_TEXT_SIZE - 5; wide++)
    {
      uint32_t c = (uint32_t) *wide <= 0x10FFFF ? (uint32_t) *wide : 0xFFFD;
      int n_trailing = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;

      *out++ = (char) ("\x00\xC0\xE0\xF0"[n_trailing] | c >> 6 * n_trailing);
      while (n_trailing-- > 0)
        *out++ = (char) (0x80 | (c >> 6 * n_trailing & 0x3F));
    }
  *out = '\0';
  return buffer;
}

static const char *
message_of (const nvtxEventAttributes_t *attributes, char buffer[WIDE_TEXT_SIZE])
{
  switch (attributes != NULL ? attributes->messageType : NVTX_MESSAGE_UNKNOWN)
    {
    case NVTX_MESSAGE_TYPE_ASCII:
      return attributes->message.ascii;
    case NVTX_MESSAGE_TYPE_UNICODE:
      return narrow (attributes->message.unicode, buffer);
    case NVTX_MESSAGE_TYPE_REGISTERED:
      return (const char *) attributes->message.registered;
    default:
      return NULL;
    }
}

static uint32_t
id_of (nvtxDomainHandle_t domain)
{
  return domain != NULL ? domain->id : 0;
}

static const char *
name_of (nvtxDomainHandle_t domain)
{
  return domain != NULL ? domain->name : NULL;
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

/* Push and pop return what they do with no tool attached, so the program sees no difference. */
static int
push (nvtxDomainHandle_t domain, const char *text)
{
  WplTimeRecord record = { WPL_HEAD (WplTimeRecord, WPL_RECORD_PUSH, id_of (domain)), wpl_now () };

  wpl_sink_begin (&record.head, record.time, STACK_KEY (id_of (domain)), or_empty (text),
                  name_of (domain));
  return NVTX_NO_PUSH_POP_TRACKING;
}

static int
domain_pop (nvtxDomainHandle_t domain)
{
  WplTimeRecord record = { WPL_HEAD (WplTimeRecord, WPL_RECORD_POP, id_of (domain)), wpl_now () };

  wpl_sink_end (&record.head, record.time, STACK_KEY (id_of (domain)));
  return NVTX_NO_PUSH_POP_TRACKING;
}

static nvtxRangeId_t
start (nvtxDomainHandle_t domain, const char *text)
{
  WplRangeRecord record = { WPL_HEAD (WplRangeRecord, WPL_RECORD_START, id_of (domain)), wpl_now (),
                            wpl_sink_new_range_id () };

  wpl_sink_begin (&record.head, record.time, record.id, or_empty (text), name_of (domain));
  return record.id;
}

static void
mark (nvtxDomainHandle_t domain, const char *text)
{
  WplTimeRecord record = { WPL_HEAD (WplTimeRecord, WPL_RECORD_MARK, id_of (domain)), wpl_now () };

  if (wpl_sink_is_recording (record.time))
    wpl_sink_write (&record.head, or_empty (text), name_of (domain));
}

/* Each of the three comes in four spellings. @give is `return`, or nothing for a void function. */
#define DEFINE_SPELLINGS(Result, name, give)                                     \
  static Result name##_ascii (const char *text) { give name (NULL, text); }      \
  static Result name##_wide (const wchar_t *text)                                \
  {                                                                              \
    char buffer[WIDE_TEXT_SIZE];                                                 \
    give name (NULL, narrow (text, buffer));                                     \
  }                                                                              \
  static Result name##_in_domain (nvtxDomainHandle_t domain,                     \
                                  const nvtxEventAttributes_t *attributes)       \
  {                                                                              \
    char buffer[WIDE_TEXT_SIZE];                                                 \
    give name (domain, message_of (attributes, buffer));                         \
  }                                                                              \
  static Result name##_with_attributes (const nvtxEventAttributes_t *attributes) \
  {                                                                              \
    give name##_in_domain (NULL, attributes);                                    \
  }

DEFINE_SPELLINGS (int, push, return )
DEFINE_SPELLINGS (nvtxRangeId_t, start, return )
DEFINE_SPELLINGS (void, mark, )

static int
pop (void)
{
  return domain_pop (NULL);
}

static void
end (nvtxRangeId_t id)
{
  if (id != 0)
    wpl_sink_end_range (id);
}

static void
end_in_domain (nvtxDomainHandle_t domain, nvtxRangeId_t id)
{
  end (id);
}

static void
name_thread (uint32_t tid, const char *name)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_THREAD_NAME, tid);

  wpl_sink_write (&record, or_empty (name), NULL);
}

static void
name_thread_wide (uint32_t tid, const wchar_t *name)
{
  char buffer[WIDE_TEXT_SIZE];

  name_thread (tid, narrow (name, buffer));
}

/* Two modules that create a domain of the same name share it. */
static nvtxDomainHandle_t
create_domain (const char *name)
{
  nvtxDomainHandle_t first = __atomic_load_n (&domains, __ATOMIC_ACQUIRE);
  size_t size = strlen (or_empty (name)) + 1;
  nvtxDomainHandle_t domain;

  for (domain = first; domain != NULL; domain = domain->next)
    if (strcmp (domain->name, or_empty (name)) == 0)
      return domain;

  domain = malloc (sizeof *domain + size);
  if (domain == NULL)
    return NULL;
  domain->next = first;
  domain->id = id_of (first) + 1;
  memcpy (domain->name, or_empty (name), size);
  if (__atomic_compare_exchange_n (&domains, &first, domain, false, __ATOMIC_RELEASE,
                                   __ATOMIC_RELAXED))
    return domain;

  free (domain);
  return create_domain (name);
}

static nvtxDomainHandle_t
create_domain_wide (const wchar_t *name)
{
  char buffer[WIDE_TEXT_SIZE];

  return create_domain (narrow (name, buffer));
}

/* The handle is the text itself. The list only keeps leak checkers in the program quiet. */
static nvtxStringHandle_t
register_string (nvtxDomainHandle_t domain, const char *text)
{
  static void *registered;
  size_t size = strlen (or_empty (text)) + 1;
  void **node = malloc (sizeof *node + size);

  if (node == NULL)
    return NULL;
  *node = __atomic_exchange_n (&registered, node, __ATOMIC_RELAXED);
  return memcpy (node + 1, or_empty (text), size);
}

static nvtxStringHandle_t
register_string_wide (nvtxDomainHandle_t domain, const wchar_t *text)
{
  char buffer[WIDE_TEXT_SIZE];

  return register_string (domain, narrow (text, buffer));
}

#define CORE(name, function)                                                     \
  {                                                                              \
    NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_##name, (NvtxFunctionPointer) (function) \
  }
#define CORE2(name, function)                                                      \
  {                                                                                \
    NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_##name, (NvtxFunctionPointer) (function) \
  }

static const struct
{
  NvtxCallbackModule module;
  unsigned slot;
  NvtxFunctionPointer function;
} callbacks[] = {
  CORE (RangePushA, push_ascii),
  CORE (RangePushW, push_wide),
  CORE (RangePushEx, push_with_attributes),
  CORE2 (DomainRangePushEx, push_in_domain),
  CORE (RangePop, pop),
  CORE2 (DomainRangePop, domain_pop),
  CORE (RangeStartA, start_ascii),
  CORE (RangeStartW, start_wide),
  CORE (RangeStartEx, start_with_attributes),
  CORE2 (DomainRangeStartEx, start_in_domain),
  CORE (RangeEnd, end),
  CORE2 (DomainRangeEnd, end_in_domain),
  CORE (MarkA, mark_ascii),
  CORE (MarkW, mark_wide),
  CORE (MarkEx, mark_with_attributes),
  CORE2 (DomainMarkEx, mark_in_domain),
  CORE (NameOsThreadA, name_thread),
  CORE (NameOsThreadW, name_thread_wide),
  CORE2 (DomainCreateA, create_domain),
  CORE2 (DomainCreateW, create_domain_wide),
  CORE2 (DomainRegisterStringA, register_string),
  CORE2 (DomainRegisterStringW, register_string_wide),
};

/* Called once for each module of the program that uses NVTX, each with tables of its own. */
int
InitializeInjectionNvtx2 (NvtxGetExportTableFunc_t get_export_table)
{
  const NvtxExportTableCallbacks *exports = get_export_table (NVTX_ETID_CALLBACKS);

  if (exports == NULL || !wpl_sink_start ())
    return 0;

  for (size_t i = 0; i < sizeof callbacks / sizeof callbacks[0]; i++)
    {
      NvtxFunctionTable table;
      unsigned size;

      if (exports->GetModuleFunctionTable (callbacks[i].module, &table, &size) &&
          callbacks[i].slot < size && table[callbacks[i].slot] != NULL)
        *table[callbacks[i].slot] = callbacks[i].function;
    }
  return 1;
}
