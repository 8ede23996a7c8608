/* Interned strings. Any thread may use the table; texts stay in place until it is freed. */

#pragma once

#include <glib.h>

typedef struct _WplStrings WplStrings;
typedef guint32 WplStringId;

#define WPL_EMPTY_STRING ((WplStringId) 0)

WplStrings *wpl_strings_new (void);
void wpl_strings_free (WplStrings *self);

/* @text must be UTF-8 without NUL bytes. @stored, if given, receives the table's own copy. */
WplStringId
wpl_strings_intern (WplStrings *self, const char *text, gsize length, const char **stored);

/* For text of unknown quality: what is not UTF-8 becomes U+FFFD. */
WplStringId wpl_strings_add (WplStrings *self, const char *text);

const char *wpl_strings_get (WplStrings *self, WplStringId id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplStrings, wpl_strings_free)
