/* Times one element of a pipeline that runs in one thread. */
#pragma once
#include "tests/bench/measure.h"
#include <gst/gst.h>

/* A frame reaches the sink pad and then the source pad, all in one thread. */
static inline GstPadProbeReturn
clock_pad (GstPad *pad, GstPadProbeInfo *info, gpointer seconds)
{
  *(double *) seconds += (GST_PAD_IS_SRC (pad) ? 1 : -1) * processor_seconds ();
  return GST_PAD_PROBE_OK;
}

/* Adds to @seconds the time that each buffer spends in @element. */
static inline void
clock_element (GstElement *element, double *seconds)
{
  for (GList *pad = element->pads; pad; pad = pad->next)
    gst_pad_add_probe (pad->data, GST_PAD_PROBE_TYPE_BUFFER, clock_pad, seconds, NULL);
}
