/* An upright rectangle in an image, and the point of it that stands for its object. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* In pixels, with y downwards. */
typedef struct {
  float left, top, width, height;
} ActBox;

typedef enum {
  ACT_ANCHOR_BOTTOM, /* the bottom centre, where an object meets the ground */
  ACT_ANCHOR_CENTRE,
  ACT_ANCHOR_TOP,
} ActAnchor;

static inline float
act_box_right (ActBox self)
{
  return self.left + self.width;
}

static inline float
act_box_bottom (ActBox self)
{
  return self.top + self.height;
}

static inline float
act_box_area (ActBox self)
{
  return self.width * self.height;
}

static inline ActBox
act_box_between (float left, float top, float right, float bottom)
{
  return (ActBox){ left, top, MAX (right - left, 0), MAX (bottom - top, 0) };
}

static inline ActBox
act_box_scale (ActBox self, float x, float y)
{
  return (ActBox){ self.left * x, self.top * y, self.width * x, self.height * y };
}

static inline ActBox
act_box_intersect (ActBox a, ActBox b)
{
  return act_box_between (MAX (a.left, b.left), MAX (a.top, b.top),
                          MIN (act_box_right (a), act_box_right (b)),
                          MIN (act_box_bottom (a), act_box_bottom (b)));
}

/* The least box that holds both. One of no width is ignored. */
static inline ActBox
act_box_unite (ActBox a, ActBox b)
{
  if (a.width == 0 || b.width == 0)
    return a.width == 0 ? b : a;
  return act_box_between (MIN (a.left, b.left), MIN (a.top, b.top),
                          MAX (act_box_right (a), act_box_right (b)),
                          MAX (act_box_bottom (a), act_box_bottom (b)));
}

/* The area of the intersection over that of the union. */
static inline float
act_box_overlap (ActBox a, ActBox b)
{
  float common = act_box_area (act_box_intersect (a, b));
  return common > 0 ? common / (act_box_area (a) + act_box_area (b) - common) : 0;
}

G_END_DECLS
