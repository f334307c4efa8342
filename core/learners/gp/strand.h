/* Averages tracks that go the same way into one line. */
#pragma once
#include "core/learners/gp/line.h"
#include "core/learners/routes/sketch.h"
G_BEGIN_DECLS

/* An object has moved once it is this many deviations of noise from where it was. Jitter gets that
 * far about once in ten thousand observations. */
#define ACT_MOVE_NOISES 6

/* An object is standing when it takes this many times longer than usual to move on. */
#define ACT_STANDING_RATIO 4

/* The spacing of stations that suits the groups of @grouping. */
double act_strand_usual_spacing (const ActGrouping *grouping);

/* Returns: (transfer full) (nullable): the measured moments of the @n @members along the path of
 * @guide, with weights that are shares of the members; %NULL if @guide goes nowhere at the scale of
 * @usual_spacing */
ActLine *act_strand_measure (const ActPath *guide, const ActMember *members, guint n,
                             double usual_spacing, const ActDimensions *dimensions);

G_END_DECLS
