/* Counts as CSV for people: local times, and names in the place of ids. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

/* Appends the rows of a @frame from act_counter_pop(). */
void act_spreadsheet_add (GString *text, const ActFrame *frame);

/* Puts the header before the first rows, of which there may be none. */
void act_spreadsheet_prepend_header (GString *text);

G_END_DECLS
