/* A set of constraints and rules, as read from the language that docs/rules.md describes. */
#pragma once
#include "core/logic/formula.h"
#include "core/logic/mass.h"
G_BEGIN_DECLS

#define ACT_MAX_RULES_LENGTH 262144 /* bytes */
#define ACT_MAX_STATEMENTS 1024
#define ACT_MAX_RULE_DEPTH 64
#define ACT_MAX_NODES 1024 /* in one rule */
#define ACT_MAX_VERTICES 1024
#define ACT_MAX_SUMMANDS 16
#define ACT_MAX_MOMENTS_IN_SUM 4 /* different objects and times */
#define ACT_MAX_OUTLOOKS 16      /* different times after @, in all */

/* The times that a set speaks of are numbered, and this one is the present. */
#define ACT_NOW 0

/* The components of a state that a sum may use: position, velocity, and then the named fields. */
#define ACT_N_KINEMATIC (2 * ACT_MAX_AXES)

typedef struct {
  guint line, column; /* from 1 */
} ActSpot;

typedef struct {
  ActSpot spot;
  gboolean geographic; /* whether `written` is latitudes and longitudes */
  GArray *written;     /* ActPoint: the corners, or a circle's centre */
  ActPoint *points;    /* the same in the stream's space, once bound */
  double radius;       /* 0 for a polygon */
} ActRegion;

typedef struct {
  ActSpot spot;
  const char *field; /* interned */
  double factor;
  guint object, outlook;
  int component, deviation; /* once bound; the latter is the index of a field, or -1 */
} ActSummand;

typedef enum {
  ACT_ABOUT_SUM,
  ACT_ABOUT_SPEED,
  ACT_ABOUT_DISTANCE,
  ACT_ABOUT_POSITION,
  /* The rest need a model. */
  ACT_ABOUT_ACTIVITY,
  ACT_ABOUT_NEXT,
  ACT_ABOUT_PREVIOUS,
  ACT_ABOUT_ROUTE,
  ACT_ABOUT_ENTRY,
  ACT_ABOUT_EXIT,
  ACT_ABOUT_ABNORMAL,
} ActAbout;

/* What P (...) holds. Its objects are 0 and 1. */
typedef struct {
  ActSpot spot;
  ActAbout about;
  gboolean negated;
  guint object, outlook; /* unless it is a sum */
  ActRange range;
  guint n_summands;
  ActSummand summands[ACT_MAX_SUMMANDS];
  const ActRegion *region;
  const char *name;  /* interned: of an activity, route or zone */
  gboolean used;     /* whether anything of this set asks for it */
  guint id;          /* what `name` is as a number, or %ACT_NO_ID */
  gboolean known;    /* whether the latest model has it */
  gboolean reported; /* whether the user has been told that the model lacks `name` */
} ActClaim;

/* A claim whose certainty is in a range. */
typedef struct {
  const ActClaim *claim;
  guint objects[2]; /* which of the rule's objects the claim's are */
  ActRange range;   /* `low` is NaN until the set's default certainty is known */
} ActAtom;

/* What lets a rule about pairs pass over those that are far apart; see dormancy.c. */
typedef struct {
  gboolean possible;
  gboolean wakes_for_good;
  gint64 reach; /* the furthest that any one operator looks */
} ActDormancy;

typedef struct {
  ActEventType type; /* constraint, alert or violation */
  const char *name;  /* interned */
  ActSpot spot;
  guint n_objects;
  const char *classes[2]; /* interned, or %NULL for any */
  GArray *atoms;          /* ActAtom; a constraint has one, with no range */
  ActFormula formula;
  ActTruth on_lost;
  ActDormancy dormancy;
  gboolean met; /* whether the stream has had objects of its classes */
} ActRule;

typedef struct {
  GPtrArray *rules;            /* ActRule, as written */
  GPtrArray *inherited;        /* ActRule: constraints that others report */
  GPtrArray *claims, *regions; /* owned here for all of them */
  guint n_outlooks;
  double horizons[ACT_MAX_OUTLOOKS + 1]; /* seconds, for each outlook */
  ActSpot metric, pixels;                /* where such a unit is used, or line 0 */
  char *origin;                          /* what messages call the text */
} ActRules;

typedef struct {
  const char *text;
  gssize length;                /* or -1 if it ends with a NUL */
  const char *origin;           /* a property's or a file's name */
  gboolean constraints_only;    /* and then the word `constraint` is optional */
  const char *const *inherited; /* (nullable): lists of constraints whose names the text may use */
} ActRulesSource;

/* Reads no more of a file than it takes to see that it is too long.
 *
 * Returns: (transfer full) (nullable): its text, of @length bytes and with no NUL added */
char *act_rules_read_file (const char *path, gsize *length, GError **error);

/* Returns: (transfer full) (nullable): the rules, or %NULL with the line and column of a mistake */
ActRules *act_rules_parse (const ActRulesSource *source, GError **error);
void act_rules_free (ActRules *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActRules, act_rules_free)

/* Finds the fields and regions in @space. Fails if it lacks a field or cannot take a unit. */
gboolean act_rules_bind (ActRules *self, const ActSpace *space, GError **error);

/* Returns: (transfer full): a message about @spot in the text of @self */
char *act_rules_remark (const ActRules *self, ActSpot spot, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

G_END_DECLS
