#include "core/io/facts.h"
#include "core/io/event-types.h"
#include "core/io/writer.h"
#include "core/model/model.h"
#include <string.h>

#define XYZ(member) "f" member ".0", "f" member ".1", "f" member ".2"
#define MOVEMENT "nentry", "nexit", "nclass", "icount"

typedef enum {
  ALWAYS,
  IF_SET,   /* `member` is there, and not null */
  IF_UNSET, /* it is not */
  IF_TRUE,
  IF_FALSE,
  FOR_EACH, /* of the odds in the list `member` */
} Condition;

/* A term is the letter of its #ActTermKind and the path of its member. The letters A and R are for
 * the id of an activity or route, which goes by its name if it has one. */
typedef struct {
  ActEventType type;
  ActFactKind kind;
  guint objects; /* 2 for an object or a pair */
  const char *predicate, *terms[ACT_MAX_TERMS];
  Condition condition;
  const char *member;
} Template;

#define ONCE ACT_FACT_ONCE
#define VALUE ACT_FACT_VALUE
#define CHOICE ACT_FACT_CHOICE

/* clang-format off */
static const Template TEMPLATES[] = {
  { ACT_EVENT_STATE, VALUE, 1, "position", { XYZ ("position") } },
  { ACT_EVENT_STATE, VALUE, 1, "velocity", { XYZ ("velocity") } },
  { ACT_EVENT_TRACK_START, ONCE, 1, "track_start", { "nclass" } },
  { ACT_EVENT_TRACK_END, ONCE, 1, "journey", { "Rroute", "nentry", "nexit" }, IF_SET, "chain" },
  { ACT_EVENT_TRACK_END, ONCE, 1, "track_end", { "wreason" } },
  { ACT_EVENT_RECOGNITION, CHOICE, 1, "activity", { "Aactivity", "pp" }, FOR_EACH, "activities" },
  { ACT_EVENT_RECOGNITION, CHOICE, 1, "route", { "Rroute", "pp" }, FOR_EACH, "routes" },
  { ACT_EVENT_RECOGNITION, VALUE, 1, "activity_unknown", { 0 }, IF_UNSET, "unknown" },
  { ACT_EVENT_ACTIVITY_START, ONCE, 1, "act_start", { "Aactivity" } },
  { ACT_EVENT_ACTIVITY_END, ONCE, 1, "act_end", { "Aactivity" } },
  { ACT_EVENT_ABNORMAL_START, ONCE, 1, "abnormal_start", { "wreason" } },
  { ACT_EVENT_ABNORMAL_END, ONCE, 1, "abnormal_end", { "wreason" } },
  { ACT_EVENT_PREDICTION, VALUE, 1, "predicted", { "fhorizon", XYZ ("position") } },
  { ACT_EVENT_PREDICTION, CHOICE, 1, "next_activity", { "Aactivity", "pp" }, FOR_EACH, "next" },
  { ACT_EVENT_PREDICTION, CHOICE, 1, "heads_for", { "nexit", "pp" }, FOR_EACH, "exits" },
  { ACT_EVENT_MODEL, ONCE, 0, "model", { "wchange", "wof" } },
  { ACT_EVENT_CONSTRAINT, ACT_FACT_CONSTRAINT, 2, "certainty", { "nname", "pp" }, IF_SET, "p" },
  { ACT_EVENT_CONSTRAINT, VALUE, 2, "unknown", { "nname" }, IF_UNSET, "p" },
  { ACT_EVENT_ALERT, ONCE, 2, "alert_start", { "nname" }, IF_TRUE, "active" },
  { ACT_EVENT_ALERT, ONCE, 2, "alert_end", { "nname" }, IF_FALSE, "active" },
  { ACT_EVENT_ALERT, ONCE, 2, "undecided", { "nname", "wreason" }, IF_UNSET, "active" },
  { ACT_EVENT_VIOLATION, ONCE, 2, "violation", { "nname" }, IF_TRUE, "active" },
  { ACT_EVENT_VIOLATION, ONCE, 2, "undecided", { "nname", "wreason" }, IF_UNSET, "active" },
  { ACT_EVENT_SOURCE, ONCE, 0, "source", { "nsource", "wchange" } },
  { ACT_EVENT_COUNT, ONCE, 0, "counted", { MOVEMENT }, IF_TRUE, "complete" },
  { ACT_EVENT_COUNT, ONCE, 0, "counted_in_part", { MOVEMENT }, IF_FALSE, "complete" },
  { ACT_EVENT_TICK, VALUE, 0, "tick" },
};
/* clang-format on */

static const char *
find_name (const ActFrame *frame, char letter, guint id)
{
  if (!frame->model)
    return NULL;
  const ActMap *map = act_model_get_map (ACT_MODEL (frame->model));
  int index = letter == 'A' ? act_map_find_activity (map, id) : -1;
  for (guint i = 0; letter == 'R' && i < map->n_routes; i++) {
    if (map->routes[i].id == id)
      return map->routes[i].name;
  }
  return index < 0 ? NULL : map->activities[index].name;
}

static ActTermKind
get_kind (const char *term)
{
  return g_ascii_isupper (*term) ? ACT_TERM_NAME : (ActTermKind) *term;
}

static ActTerm
read_term (const char *spec, const ActEventMember *object, const ActFrame *frame)
{
  const ActEventMember *member = act_member_find (object, spec + 1);
  ActTerm term = { get_kind (spec), member ? member->text : NULL };
  if (member && !term.text)
    term.number = act_member_get_number (member);
  if (!member && term.kind != ACT_TERM_NUMBER && term.kind != ACT_TERM_PROBABILITY)
    term.text = "unknown";
  if (member && g_ascii_isupper (*spec)) {
    /* The event's own name outlives a part that the model has since given up. */
    term.text = act_member_find_text (object, "name");
    if (!term.text)
      term.text = find_name (frame, *spec, (guint) term.number);
  }
  return term;
}

/* With no @object, the terms have only their kinds. */
static ActFact
make_fact (const Template *template, char *const *ids, guint n_objects,
           const ActEventMember *object, const ActFrame *frame)
{
  ActFact fact = { template->kind, template->predicate, n_objects };
  for (guint i = 0; i < n_objects; i++)
    fact.terms[fact.n_terms++] = (ActTerm){ ACT_TERM_OBJECT, ids[i] };
  for (const char *const *spec = template->terms; *spec; spec++)
    fact.terms[fact.n_terms++] =
        object ? read_term (*spec, object, frame) : (ActTerm){ get_kind (*spec) };
  return fact;
}

/* Several activities may bear one name, and then their odds add up. Rounding must not take the sum
 * of all past one, which ProbLog refuses. */
static guint
make_choices (const Template *template, char *const *ids, const ActEventMember *odds,
              const ActFrame *frame, ActFact *facts)
{
  guint n = 0;
  double left = 1;
  ACT_FOR_EACH_MEMBER (item, odds) {
    ActFact fact = make_fact (template, ids, 1, item, frame);
    double p = MIN (fact.terms[2].number, left);
    guint same = 0;
    while (same < n
           && (!fact.terms[1].text || g_strcmp0 (facts[same].terms[1].text, fact.terms[1].text)))
      same++;
    fact.terms[2].number = p + (same < n ? facts[same].terms[2].number : 0);
    facts[same] = fact;
    n += same == n;
    left -= p;
  }
  return n;
}

static gboolean
applies (const Template *template, const ActEventMember *event)
{
  const ActEventMember *member =
      template->member ? act_member_find (event, template->member) : NULL;
  switch (template->condition) {
  case ALWAYS:
    return TRUE;
  case IF_UNSET:
    return !member;
  case IF_TRUE:
  case IF_FALSE:
    return member && act_member_is_true (member) == (template->condition == IF_TRUE);
  default:
    return member != NULL;
  }
}

/* The predictions of one object all have the same odds, which must be stated only once. */
static gboolean
repeats_odds (const ActEventMember *event, const ActFrame *frame)
{
  const ActEventMember *horizon = act_member_find (event, "horizon");
  const ActPrediction *first = frame->predictions;
  while (horizon && first->n_modes == 0)
    first += frame->n_horizons;
  return horizon
         && !G_APPROX_VALUE (act_member_get_number (horizon), first->horizon, ACT_RESOLUTION);
}

/* Each source has its own ids. */
static char *
name_object (const ActEventMember *event, const char *id_key, const char *source_key)
{
  const char *id = act_member_find_text (event, id_key);
  const char *source = act_member_find_text (event, source_key);
  return id && source ? g_strconcat (source, ":", id, NULL) : g_strdup (id);
}

void
act_facts_of_event (const ActEventMember *event, const ActFrame *frame, ActFactFunc func,
                    gpointer data)
{
  ActEventType type = act_event_type_from_name (act_member_find_text (event, "type"));
  g_autofree char *first = name_object (event, "id", "source");
  g_autofree char *second = name_object (event, "other", "other_source");
  char *ids[] = { first, second };

  for (guint i = 0; i < G_N_ELEMENTS (TEMPLATES); i++) {
    const Template *template = &TEMPLATES[i];
    ActFact facts[ACT_MAX_RANKED];
    guint n = 0;
    if (template->type != type || !applies (template, event))
      continue;
    if (template->condition != FOR_EACH)
      facts[n++] = make_fact (template, ids, !!first + !!second, event, frame);
    else if (!repeats_odds (event, frame))
      n = make_choices (template, ids, act_member_find (event, template->member), frame, facts);
    if (n > 0)
      func (facts, n, data);
  }
}

void
act_facts_list (ActFactFunc func, gpointer data)
{
  for (guint i = 0; i < G_N_ELEMENTS (TEMPLATES); i++) {
    const Template *template = &TEMPLATES[i];
    for (guint n = MIN (template->objects, 1); n <= template->objects; n++) {
      ActFact fact = make_fact (template, (char *[2]){ 0 }, n, NULL, NULL);
      if (fact.kind != ACT_FACT_CONSTRAINT)
        func (&fact, 1, data);
    }
  }
}

gboolean
act_facts_use (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (TEMPLATES); i++) {
    if (strcmp (TEMPLATES[i].predicate, name) == 0)
      return TRUE;
  }
  return FALSE;
}
