#include "core/io/columns.h"
#include "core/base/error.h"
#include <string.h>

#define MAX_STEM 32
#define MAX_ALIASES 24
#define MAX_NAMES_SHOWN 200 /* bytes */

/* Best first, in lower case and without punctuation or unit. Beside any other id, a plain `id`
 * numbers the rows. */
static const char *const ALIASES[ACT_ROLE_COV + 2 * ACT_COV_SIDE + ACT_MAX_AXES][MAX_ALIASES] = {
  [ACT_ROLE_TIME] = { "t", "time", "timestamp", "ts", "datetime", "basedatetime", "unixtime",
                      "epoch", "frametime", "seconds", "aispostimestamp", "globaltime",
                      "elapsedtime", "elapsed" },
  [ACT_ROLE_DATE] = { "date", "utc" },
  [ACT_ROLE_FRAME] = { "frame", "frameid", "frameindex", "frameidx", "framenumber", "framenum",
                       "frameno" },
  [ACT_ROLE_ID] = { "trackid",      "trackerid", "trajectoryid", "trajid",   "tripid",
                    "objectid",     "objid",     "vehicleid",    "agentid",  "personid",
                    "pedestrianid", "pedid",     "carid",        "targetid", "mmsi",
                    "icao24",       "id",        "tracknumber",  "trackno",  "track" },
  [ACT_ROLE_CLASS] = { "class", "classname", "label", "agenttype", "objecttype", "category",
                       "roitype", "detectionlabel", "objectclass", "vehicleclass", "vehicletype",
                       "classid", "cls", "type" },
  [ACT_ROLE_ROUTE] = { "route" },
  [ACT_ROLE_SOURCE] = { "source", "camera", "sourceid", "cameraid", "sensorid" },
  [ACT_ROLE_LAT] = { "lat", "latitude" },
  [ACT_ROLE_LON] = { "lon", "longitude", "lng", "long" },
  [ACT_ROLE_RESOLUTION] = { "resolutionwidth" },
  { "resolutionheight" },
  [ACT_ROLE_NEAR_EDGE] = { "left", "bbleft", "bboxleft", "xmin", "x1", "xtl", "bboxx", "box0" },
  { "top", "bbtop", "bboxtop", "ymin", "y1", "ytl", "bboxy", "box1" },
  [ACT_ROLE_FAR_EDGE] = { "right", "bbright", "bboxright", "xmax", "x2", "xbr" },
  { "bottom", "bbbottom", "bboxbottom", "ymax", "y2", "ybr" },
  [ACT_ROLE_SIZE] = { "bbwidth", "bboxwidth", "bboxw", "box2", "w", "width" },
  { "bbheight", "bboxheight", "bboxh", "box3", "h", "height" },
  [ACT_ROLE_POSITION] = { "x", "position0", "positionx", "posx", "xpos", "xcenter", "centerx", "cx",
                          "centroidx", "xcoord", "localx", "easting" },
  { "y", "position1", "positiony", "posy", "ypos", "ycenter", "centery", "cy", "centroidy",
    "ycoord", "localy", "northing" },
  { "z", "position2", "positionz", "posz", "zpos" },
  [ACT_ROLE_VELOCITY] = { "vx", "velocity0", "velocityx", "xvelocity", "velx" },
  { "vy", "velocity1", "velocityy", "yvelocity", "vely" },
  { "vz", "velocity2", "velocityz", "zvelocity", "velz" },
  [ACT_ROLE_DEVIATION] = { "xsd", "sdx", "xstd", "sigmax" },
  { "ysd", "sdy", "ystd", "sigmay" },
  { "zsd", "sdz", "zstd", "sigmaz" },
  [ACT_ROLE_CORRELATION] = { "xycorr", "corrxy", "rhoxy", "xyrho", "rho", "correlation" },
  { "xzcorr", "corrxz", "rhoxz", "xzrho" },
  { "yzcorr", "corryz", "rhoyz", "yzrho" },
  [ACT_ROLE_COV] = { "covxx", "xxcov", "xvar", "varx" },
  { "covxy", "xycov" },
  { "covxz", "xzcov" },
  [ACT_ROLE_COV + ACT_COV_SIDE] = { "covyx" },
  { "covyy", "yycov", "yvar", "vary" },
  { "covyz", "yzcov" },
  [ACT_ROLE_COV + 2 * ACT_COV_SIDE] = { "covzx" },
  { "covzy" },
  { "covzz", "zzcov", "zvar", "varz" },
};

static const char *const TIME_UNITS[][5] = {
  [ACT_UNIT_DAYS] = { "days" },
  { "s", "sec", "seconds" },
  { "ms", "msec", "millis", "milliseconds" },
  { "us", "\xc2\xb5s", "usec", "microseconds" },
  { "ns", "nsec", "nanoseconds" },
};
static const char *const OTHER_UNITS[] = { "utc", "m",      "cm",  "mm",  "km", "ft",
                                           "px",  "pixels", "deg", "mps", NULL };

/* "Time (ms)", "time_ms" and "timeMs" all have the stem "time" and the unit "ms". */
typedef struct {
  char stem[MAX_STEM];
  ActTimeUnit unit;
  gboolean utc;
} Name;

/* Returns: the unit that @text names, with or without brackets */
static ActTimeUnit
unit_from_name (const char *text)
{
  char word[MAX_STEM];

  g_strlcpy (word, text + strspn (text, "(["), sizeof word);
  word[strcspn (word, ")]")] = '\0';
  for (ActTimeUnit unit = ACT_UNIT_DAYS; unit < G_N_ELEMENTS (TIME_UNITS); unit++)
    if (g_strv_contains (TIME_UNITS[unit], word))
      return unit;
  return ACT_UNIT_UNKNOWN;
}

static Name
split_name (const char *text)
{
  Name name = { 0 };
  guint length = 0, last_word = 0;
  gboolean bracketed = FALSE;
  for (const char *c = text; *c && length + 1 < MAX_STEM; c++) {
    gboolean letter = g_ascii_isalnum (*c) || (guchar) *c > G_MAXINT8;
    gboolean hump = c > text && g_ascii_isupper (*c) && g_ascii_islower (c[-1]);
    if ((!letter || hump) && !bracketed)
      last_word = length;
    bracketed |= *c == '(' || *c == '[';
    if (letter)
      name.stem[length++] = g_ascii_tolower (*c);
  }
  char *word = name.stem + last_word;
  name.utc = g_str_equal (word, "utc");
  if (last_word > 0)
    name.unit = unit_from_name (word);
  if (last_word > 0 && (name.unit || g_strv_contains (OTHER_UNITS, word)))
    *word = '\0';
  return name;
}

static gpointer
index_aliases (gpointer unused)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);

  for (ActRole role = 0; role < G_N_ELEMENTS (ALIASES); role++)
    for (guint rank = 0; rank < MAX_ALIASES && ALIASES[role][rank]; rank++)
      g_hash_table_insert (index, (gpointer) ALIASES[role][rank], (gpointer) &ALIASES[role][rank]);
  return index;
}

/* Returns: the role that @stem names, or %ACT_N_ROLES. A lower @rank is a better name for it. */
static ActRole
find_role (const char *stem, guint *rank)
{
  static GOnce once = G_ONCE_INIT;
  const char *const *alias = g_hash_table_lookup (g_once (&once, index_aliases, NULL), stem);

  if (alias) {
    gsize index = ((const char *) alias - (const char *) ALIASES) / sizeof *alias;
    *rank = index % MAX_ALIASES;
    return index / MAX_ALIASES;
  }
  *rank = 0;
  const char *digits = stem + strcspn (stem, "0123456789");
  if (strlen (digits) != 2 || digits - stem < 3 || strncmp (stem, "covariance", digits - stem) != 0)
    return ACT_N_ROLES;
  guint i = digits[0] - '0', j = digits[1] - '0';
  return i < ACT_COV_SIDE && j < ACT_COV_SIDE ? act_cov_role (i, j) : ACT_N_ROLES;
}

gboolean
act_column_map_parse (ActColumnMap *self, const char *text, GError **error)
{
  g_auto (GStrv) pairs = g_strsplit (text ? text : "", ",", -1);
  for (char **pair = pairs; *pair; pair++) {
    g_auto (GStrv) sides = g_strsplit (*pair, "=", 2);
    Name name = split_name (sides[0] ? g_strstrip (sides[0]) : "");
    guint rank;
    ActRole role = find_role (name.stem, &rank);
    if (role == ACT_N_ROLES || !sides[1]) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                   "columns: \"%s\" is not ROLE=NAME with a role such as t, t_ms, frame, id, x, y, "
                   "z, lat, lon, left, top, width, height, vx, x_sd, class, route or source",
                   *pair);
      return FALSE;
    }
    g_free (self->names[role]);
    self->names[role] = g_strdup (g_strstrip (sides[1]));
    self->in_utc |= name.utc;
    if (role == ACT_ROLE_TIME)
      self->time_unit = name.unit;
  }
  return TRUE;
}

void
act_column_map_clear (ActColumnMap *self)
{
  for (ActRole role = 0; role < ACT_N_ROLES; role++)
    g_clear_pointer (&self->names[role], g_free);
  self->time_unit = ACT_UNIT_UNKNOWN;
  self->in_utc = FALSE;
}

gboolean
act_column_map_is_numbered (const ActColumnMap *self)
{
  for (ActRole role = 0; role < ACT_N_ROLES; role++) {
    const char *name = self->names[role];
    if (name && *name && !name[strspn (name, "0123456789")])
      return TRUE;
  }
  return FALSE;
}

int
act_columns_find (const ActRow *row, const char *name)
{
  for (guint i = 0; *name && i < row->n; i++) {
    if ((*row->names[i] | ' ') == (*name | ' ') && g_ascii_strcasecmp (row->names[i], name) == 0)
      return (int) i;
  }
  guint64 number;
  return g_ascii_isdigit (*name) && row->n > 0
                 && g_ascii_string_to_unsigned (name, 10, 1, row->n, &number, NULL)
             ? (int) number - 1
             : ACT_NO_COLUMN;
}

static void
assign_mapped (ActColumns *self, const ActColumnMap *map, const ActRow *row)
{
  for (ActRole role = 0; role < ACT_N_ROLES; role++) {
    self->of[role] = map->names[role] ? act_columns_find (row, map->names[role]) : ACT_NO_COLUMN;
    if (act_columns_has (self, role))
      self->known[self->of[role]] = TRUE;
  }
}

static void
assign_usual (ActColumns *self, const ActColumnMap *map, const ActRow *row)
{
  guint best[ACT_N_ROLES] = { 0 };
  for (guint i = 0; i < row->n; i++) {
    guint rank;
    ActRole role = find_role (split_name (row->names[i]).stem, &rank);
    if (role == ACT_N_ROLES || self->known[i])
      continue;
    self->known[i] = TRUE;
    if (!map->names[role] && (!act_columns_has (self, role) || rank < best[role])) {
      self->of[role] = (int) i;
      best[role] = rank;
    }
  }
}

/* Where there are two ways to tell the time or the place, keeps one. The `type` of one of our own
 * events is no class. */
static void
drop_rivals (ActColumns *self, const ActColumnMap *map, const ActRow *row)
{
  if (row->own && self->of[ACT_ROLE_CLASS] == act_columns_find (row, "type"))
    self->of[ACT_ROLE_CLASS] = ACT_NO_COLUMN;
  if (map->names[ACT_ROLE_FRAME] && act_columns_has (self, ACT_ROLE_FRAME))
    self->of[ACT_ROLE_TIME] = self->of[ACT_ROLE_DATE] = ACT_NO_COLUMN;
  if (!act_columns_has (self, ACT_ROLE_TIME) && !act_columns_has (self, ACT_ROLE_FRAME)) {
    self->of[ACT_ROLE_TIME] = self->of[ACT_ROLE_DATE];
    self->of[ACT_ROLE_DATE] = ACT_NO_COLUMN;
  }
  if (map->names[ACT_ROLE_POSITION] || !act_columns_has (self, ACT_ROLE_LAT)
      || !act_columns_has (self, ACT_ROLE_LON))
    self->of[ACT_ROLE_LAT] = self->of[ACT_ROLE_LON] = ACT_NO_COLUMN;
}

static gboolean
has_pair (const ActColumns *self, ActRole role)
{
  return act_columns_has (self, role) && act_columns_has (self, role + 1);
}

/* Beside a size, a plain x may be a box's corner or a place on the ground, but a centre is a box's.
 * Columns that make no box are fields. */
static void
find_box (ActColumns *self, const ActRow *row)
{
  gboolean sized = has_pair (self, ACT_ROLE_SIZE);

  if (has_pair (self, ACT_ROLE_NEAR_EDGE))
    self->has_box = sized || has_pair (self, ACT_ROLE_FAR_EDGE);
  else if (sized && has_pair (self, ACT_ROLE_POSITION)) {
    Name name = split_name (row->names[self->of[ACT_ROLE_POSITION]]);
    self->has_box = strstr (name.stem, "cent") || g_str_equal (name.stem, "cx");
  }
  for (ActRole role = ACT_ROLE_NEAR_EDGE; !self->has_box && role < ACT_ROLE_POSITION; role++)
    if (act_columns_has (self, role)) {
      self->known[self->of[role]] = FALSE;
      self->of[role] = ACT_NO_COLUMN;
    }
}

/* A JSON covariance may be one flat array, by rows. */
static void
find_flat_cov (ActColumns *self, const ActRow *row)
{
  int first = act_columns_find (row, "cov.0");
  guint n = 0, side = 0;

  if (first == ACT_NO_COLUMN)
    return;
  for (; first + n < row->n
         && g_ascii_strncasecmp (row->names[first + n], "cov.", strlen ("cov.")) == 0;
       n++)
    self->known[first + n] = TRUE;
  while (side * side < n)
    side++;
  self->ragged_cov = side * side != n || side > ACT_COV_SIDE;
  for (guint i = 0; i < ACT_COV_SIDE; i++)
    for (guint j = 0; j < ACT_COV_SIDE; j++)
      self->of[act_cov_role (i, j)] =
          MAX (i, j) < side && !self->ragged_cov ? first + (int) (i * side + j) : ACT_NO_COLUMN;
}

static Name
get_name (const ActColumns *self, const ActRow *row, ActRole role)
{
  return split_name (act_columns_has (self, role) ? row->names[self->of[role]] : "");
}

static void
describe_time (ActColumns *self, const ActColumnMap *map, const ActRow *row)
{
  Name name = get_name (self, row, ACT_ROLE_TIME);

  self->in_utc = map->in_utc || name.utc || get_name (self, row, ACT_ROLE_DATE).utc;
  if (!act_columns_has (self, ACT_ROLE_TIME))
    return;
  const char *below = row->units ? row->units[self->of[ACT_ROLE_TIME]] : "";
  self->time_unit = map->time_unit ? map->time_unit
                    : name.unit    ? name.unit
                                   : unit_from_name (below);
  self->time_is_date = strstr (name.stem, "date") != NULL;
}

guint
act_columns_assign (ActColumns *self, const ActColumnMap *map, const ActRow *row)
{
  *self = (ActColumns){ 0 };
  assign_mapped (self, map, row);
  assign_usual (self, map, row);
  drop_rivals (self, map, row);
  find_box (self, row);
  find_flat_cov (self, row);
  describe_time (self, map, row);

  guint filled = 0;
  for (ActRole role = 0; role < ACT_N_ROLES; role++) {
    filled += act_columns_has (self, role);
    self->has_spread |= role >= ACT_ROLE_DEVIATION && act_columns_has (self, role);
  }
  return filled;
}

gboolean
act_columns_has_place (const ActColumns *self)
{
  return act_columns_has (self, ACT_ROLE_LAT) || has_pair (self, ACT_ROLE_POSITION)
         || self->has_box;
}

static gboolean
require (gboolean holds, const ActRow *row, const char *what, const char *remedy, GError **error)
{
  if (holds)
    return TRUE;
  g_autoptr (GString) names = g_string_new (NULL);
  for (guint i = 0; i < row->n; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", row->names[i]);
  g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "no column for %s among \"%.*s\"; %s", what,
               MAX_NAMES_SHOWN, names->str, remedy);
  return FALSE;
}

gboolean
act_columns_check (const ActColumns *self, const ActColumnMap *map, const ActRow *row,
                   GError **error)
{
  for (ActRole role = 0; role < ACT_N_ROLES; role++) {
    const char *name = map->names[role];
    gboolean optional = !row->separator && role >= ACT_ROLE_CLASS; /* a JSON row may leave it out */
    if (name
        && !require (!*name || optional || act_columns_find (row, name) != ACT_NO_COLUMN, row, name,
                     "correct the property columns", error))
      return FALSE;
  }
  gboolean timed = act_columns_has (self, ACT_ROLE_TIME) || act_columns_has (self, ACT_ROLE_FRAME);
  const char *timing = act_columns_find (row, "tracker_id") == ACT_NO_COLUMN
                           ? "set columns=\"t=NAME\" or columns=\"frame=NAME\""
                           : "set columns=\"frame=NAME\"; supervision's CSVSink writes none "
                             "unless it is given custom_data={\"frame_index\": ...}";
  return require (act_columns_has_place (self), row, "the position",
                  "set columns=\"x=NAME,y=NAME\" or columns=\"lat=NAME,lon=NAME\"", error)
         && require (!self->ragged_cov, row, "every entry of the covariance",
                     "give it as a square matrix", error)
         && require (timed, row, "the time", timing, error)
         && require (act_columns_has (self, ACT_ROLE_ID) || map->names[ACT_ROLE_ID]
                         || self->has_box,
                     row, "the track's id",
                     "set columns=\"id=NAME\", or columns=\"id=\" if all rows are one object, or "
                     "columns=\"left=x,top=y\" if they are a detector's boxes",
                     error);
}
