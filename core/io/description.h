/* The members that are particular to each type of event. The encoder writes those that all have. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

/* A @time as it is written: to the nearest microsecond, with halves going up. */
gint64 act_to_microseconds (gint64 time);

void act_put_time (ActJsonWriter *json, const char *key, gint64 time);

/* Any @event of @frame that happens once. */
void act_describe_event (ActJsonWriter *json, const ActFrame *frame, const ActEvent *event);

void act_describe_state (ActJsonWriter *json, const ActSpace *space, const ActState *state);
void act_describe_recognition (ActJsonWriter *json, const ActRecognition *recognition);
void act_describe_prediction (ActJsonWriter *json, const ActSpace *space,
                              const ActPrediction *prediction);
void act_describe_certainty (ActJsonWriter *json, const ActCertainty *certainty);

G_END_DECLS
