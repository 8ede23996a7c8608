#pragma once

#include <adwaita.h>

#define WPL_TYPE_APPLICATION (wpl_application_get_type ())
G_DECLARE_FINAL_TYPE (WplApplication, wpl_application, WPL, APPLICATION, AdwApplication)

WplApplication *wpl_application_new (void);
