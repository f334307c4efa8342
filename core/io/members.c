#include "core/io/members.h"
#include <string.h>

struct _ActMembers {
  const char *line, *at;
  char *texts; /* each string, unescaped, at the same offset as in the line */
  ActEventMember *members;
  gsize n, room; /* both hold `room`, which is at least the length of the line */
};

ActMembers *
act_members_new (void)
{
  return g_new0 (ActMembers, 1);
}

void
act_members_free (ActMembers *self)
{
  g_free (self->texts);
  g_free (self->members);
  g_free (self);
}

/* The encoder escapes quotes and backslashes as themselves, and control characters as \u00XX. */
static const char *
read_string (ActMembers *self)
{
  const char *at = self->at + 1;
  char *text = self->texts + (at - self->line), *out = text;

  for (; *at != '"'; at++) {
    if (G_LIKELY (*at != '\\') || *++at != 'u') {
      *out++ = *at;
      continue;
    }
    at += strlen ("00XX");
    *out++ = (char) (g_ascii_xdigit_value (at[-1]) << 4 | g_ascii_xdigit_value (at[0]));
  }
  *out = '\0';
  self->at = at + 1;
  return text;
}

static inline gboolean
is_closing (char c)
{
  return c == ']' || c == '}';
}

static void
read_value (ActMembers *self, gboolean has_key)
{
  ActEventMember *member = &self->members[self->n++];

  member->key = has_key ? read_string (self) : NULL;
  self->at += has_key;
  member->json = self->at;
  member->text = *self->at == '"' ? read_string (self) : NULL;
  if (*member->json == '{' || *member->json == '[') {
    for (self->at++; !is_closing (*self->at); self->at += *self->at == ',')
      read_value (self, *member->json == '{');
    self->at++;
  } else {
    while (*self->at != ',' && !is_closing (*self->at))
      self->at++;
  }
  member->length = (guint) (self->at - member->json);
  member->size = (guint) (self->members + self->n - member);
}

const ActEventMember *
act_members_read (ActMembers *self, const char *line, gsize length)
{
  if (length > self->room) {
    self->room = 2 * length;
    self->texts = g_renew (char, self->texts, self->room);
    self->members = g_renew (ActEventMember, self->members, self->room);
  }
  self->line = self->at = line;
  self->n = 0;
  read_value (self, FALSE);
  return self->members;
}

/* Whether *@path begins with @key, which it is then moved past. */
static inline gboolean
skip_key (const char **path, const char *key)
{
  for (; *key; key++, ++*path)
    if (*key != **path)
      return FALSE;
  return TRUE;
}

/* The name of a member below the top is the rest of the path, so users' fields may hold dots. */
static const ActEventMember *
find_child (const ActEventMember *parent, const char *path, gboolean is_top)
{
  guint index = 0, passed = 0;

  for (; *parent->json == '[' && g_ascii_isdigit (*path); path++)
    index = 10 * index + (*path - '0');
  ACT_FOR_EACH_MEMBER (member, parent) {
    const char *rest = path;

    if (member->key ? !skip_key (&rest, member->key) : passed++ != index)
      continue;
    if (!*rest)
      return member;
    if (*rest == '.' && (is_top || !member->key))
      return find_child (member, rest + 1, FALSE);
  }
  return NULL;
}

const ActEventMember *
act_member_find (const ActEventMember *event, const char *path)
{
  const ActEventMember *member = find_child (event, path, TRUE);

  return member && *member->json != 'n' ? member : NULL;
}

const char *
act_member_find_text (const ActEventMember *event, const char *path)
{
  const ActEventMember *member = act_member_find (event, path);

  return member ? member->text : NULL;
}
