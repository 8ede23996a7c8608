#include "widgets/wpl-banner.h"

struct _WplBanner
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *message;
  GtkLabel *quote;
};

G_DEFINE_FINAL_TYPE (WplBanner, wpl_banner, ADW_TYPE_BIN)

static void
wpl_banner_class_init (WplBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-banner.ui");
  gtk_widget_class_bind_template_child (widget_class, WplBanner, icon);
  gtk_widget_class_bind_template_child (widget_class, WplBanner, message);
  gtk_widget_class_bind_template_child (widget_class, WplBanner, quote);
  gtk_widget_class_bind_template_callback (widget_class, wpl_banner_hide);
  gtk_widget_class_set_css_name (widget_class, "messagebar");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
wpl_banner_init (WplBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wpl_banner_show (WplBanner *self, WplBannerTone tone, const char *message, const char *quote)
{
  static const struct
  {
    const char *style;
    const char *icon;
  } tones[] = {
    [WPL_BANNER_NOTE] = { "tone-note", "dialog-information-symbolic" },
    [WPL_BANNER_WARNING] = { "tone-warning", "dialog-warning-symbolic" },
    [WPL_BANNER_ERROR] = { "tone-error", "dialog-error-symbolic" },
  };
  g_autofree char *valid_message = g_utf8_make_valid (message, -1);
  g_autofree char *valid_quote = g_utf8_make_valid (quote != NULL ? quote : "", -1);

  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ tones[tone].style, NULL });
  gtk_image_set_from_icon_name (self->icon, tones[tone].icon);
  gtk_label_set_text (self->message, valid_message);
  gtk_label_set_text (self->quote, valid_quote);
  gtk_widget_set_visible (GTK_WIDGET (self->quote), *valid_quote != '\0');
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

void
wpl_banner_hide (WplBanner *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
