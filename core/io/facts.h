/* What events say, as the flat facts that every logic can read. */
#pragma once
#include "core/io/members.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

#define ACT_MAX_TERMS 6

typedef enum {
  ACT_TERM_OBJECT = 'o', /* users' text */
  ACT_TERM_NAME = 'n',   /* users' text, or the number of what has no name */
  ACT_TERM_WORD = 'w',   /* one of ours */
  ACT_TERM_NUMBER = 'f',
  ACT_TERM_COUNT = 'i',
  ACT_TERM_PROBABILITY = 'p', /* that the fact holds; always last */
  ACT_TERM_TIME = 't',
} ActTermKind;

typedef struct {
  ActTermKind kind;
  const char *text; /* or %NULL for a number */
  double number;
} ActTerm;

typedef enum {
  ACT_FACT_ONCE,       /* happens, and may be known only later */
  ACT_FACT_VALUE,      /* holds at an instant */
  ACT_FACT_CONSTRAINT, /* a value whose first name is the constraint's */
  ACT_FACT_CHOICE,     /* a value, of which at most one in a group holds */
} ActFactKind;

/* Its terms begin with the objects, and a name may follow them. */
typedef struct {
  ActFactKind kind;
  const char *predicate;
  guint n_objects, n_terms;
  ActTerm terms[ACT_MAX_TERMS];
} ActFact;

/* Takes one fact, or a group of choices. */
typedef void (*ActFactFunc) (const ActFact *facts, guint n, gpointer data);

/* Calls @func with the facts of @event, which was written from @frame. */
void act_facts_of_event (const ActEventMember *event, const ActFrame *frame, ActFactFunc func,
                         gpointer data);

/* Calls @func with the shape of each fact there can be, but for constraints. */
void act_facts_list (ActFactFunc func, gpointer data);

/* Whether @name is one of our predicates. */
gboolean act_facts_use (const char *name);

G_END_DECLS
