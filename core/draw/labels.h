/* Labels that keep clear of each other. Put the ones that matter most first. */
#pragma once
#include "core/draw/pen.h"
G_BEGIN_DECLS

typedef struct _ActLabels ActLabels;

typedef struct {
  const char *text; /* UTF-8; a long one is shortened */
  ActColour colour;
  gboolean filled;  /* white on the colour, not the colour on white */
  gboolean is_sign; /* it has corners, and a line to its anchor */
} ActMapLabel;

/* Returns: (transfer full): labels in a font of @size, kept within the clip of @cr */
ActLabels *act_labels_new (cairo_t *cr, double size);
void act_labels_free (ActLabels *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActLabels, act_labels_free)

/* Keeps later labels off the square of side @size around @centre. */
void act_labels_avoid (ActLabels *self, ActDot centre, double size);

/* Draws @label if there is room for it @clearance away from @anchor, along the unit vector @away.
 * With a zero vector it is centred on @anchor.
 *
 * Returns: whether it was drawn */
gboolean act_labels_try (ActLabels *self, const ActMapLabel *label, ActDot anchor, ActDot away,
                         double clearance);

/* Appends to @texts (element-type cairo_rectangle_t) the inside of each label drawn. */
void act_labels_list_texts (const ActLabels *self, GArray *texts);

G_END_DECLS
