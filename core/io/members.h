/* Reads the members of an event, for the formats that are derived from its JSON. It takes only what
 * the encoder writes: valid, and without spaces. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* A value. Those inside it follow it in memory. */
typedef struct {
  const char *key;  /* %NULL in an array */
  const char *text; /* unescaped; %NULL unless it is a string */
  const char *json; /* as it was written, in `length` bytes */
  guint length;
  guint size; /* the number of values in it, with itself */
} ActEventMember;

typedef struct _ActMembers ActMembers;

ActMembers *act_members_new (void);
void act_members_free (ActMembers *self);

/* Returns: (transfer none): the event in the @length bytes of @line, until the next is read */
const ActEventMember *act_members_read (ActMembers *self, const char *line, gsize length);

#define ACT_FOR_EACH_MEMBER(member, parent)                                                        \
  for (const ActEventMember *(member) = (parent) + 1; (member) < (parent) + (parent)->size;        \
       (member) += (member)->size)

/* Returns: (transfer none) (nullable): what is at @path, such as "exits.0.p", unless it is null */
const ActEventMember *act_member_find (const ActEventMember *event, const char *path);

/* Returns: (nullable): the text at @path, if there is text */
const char *act_member_find_text (const ActEventMember *event, const char *path);

static inline double
act_member_get_number (const ActEventMember *self)
{
  return g_ascii_strtod (self->json, NULL);
}

static inline gboolean
act_member_is_true (const ActEventMember *self)
{
  return *self->json == 't';
}

G_END_DECLS
