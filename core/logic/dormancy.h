/* Finds the rules about pairs that have nothing to say of two objects while they are far apart. */
#pragma once
#include "core/logic/rules.h"
G_BEGIN_DECLS

/* Two objects are far apart for @atom, which is about their distance, if their means are further
 * apart than the sum of their margins.
 *
 * Returns: the margin of one at @position, or -1 if it is too vague to be near anything */
double act_atom_margin (const ActAtom *atom, const ActEllipse *position);

/* The value of @atom for a pair that is far apart: unknown unless it is about their distance. */
ActTruth act_atom_when_far (const ActAtom *atom);

/* The value of @atom if its claim has the certainty @p, which is NaN if unknown. */
ActTruth act_atom_judge (const ActAtom *atom, double p);

ActDormancy act_dormancy_of (const ActRule *rule);

G_END_DECLS
