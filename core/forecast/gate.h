/* Learns how far to trust each expert, and how wrong they tend to be. */
#pragma once
#include "core/forecast/mixture.h"
G_BEGIN_DECLS

/* The gate keeps this many of its latest lessons. */
#define ACT_MAX_LESSONS 8192

typedef struct _ActGate ActGate;

ActGate *act_gate_new (guint axes);
void act_gate_free (ActGate *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActGate, act_gate_free)

void act_gate_predict (const ActGate *self, const ActCues *cues, ActMixture *mixture);

/* Keeps a lesson: that @cues were followed by @outcome, which is in their frame. It calls for
 * @study more lessons to be studied. */
void act_gate_note (ActGate *self, const ActCues *cues, ActVector outcome, float study);

/* Trains on lessons drawn at random: as many as have been called for, but at most @most. */
void act_gate_study (ActGate *self, float most);

G_END_DECLS
