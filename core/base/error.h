/* The error domain of everything that data or settings can get wrong. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

#define ACT_ERROR (act_error_quark ())

typedef enum {
  ACT_ERROR_INPUT,   /* a malformed row, or input past a limit */
  ACT_ERROR_SETTING, /* a property or option that cannot be used */
  ACT_ERROR_MODEL,   /* a damaged or newer model file */
  ACT_ERROR_SPACE,   /* states that cannot be placed in the model's space */
  ACT_ERROR_NUMERIC, /* a failed factorisation */
} ActError;

GQuark act_error_quark (void);

/* Sets @error to say why what was asked cannot be done. Returns: %FALSE */
gboolean act_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_END_DECLS
