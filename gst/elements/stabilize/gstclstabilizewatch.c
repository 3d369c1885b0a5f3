/* Makes the camera's steps of the tiles' tracks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstabilizewatch.h"

#include "gstclstabilizefit.h"

#include <math.h>
#include <string.h>

/* Of a tile's contrast, the share that a match explains: by chance, and where
 * it can be relied on. */
#define CHANCE_MATCH 0.45f
#define SURE_MATCH 0.85f
/* In pixels. A tile may have come from so far outside the picture. */
#define OVERHANG 2
/* A tile on an edge still says this much of the way along it. */
#define LEAST_SURENESS 0.01f
/* The share of a tile's trust that each frame decides anew. */
#define TRUST_RATE 0.3f
/* A tile that has had a rival match has no vote for so many frames, since a
 * step of a whole spacing would show none. Rivals are chance unless this share
 * of the matches has one. */
#define DOUBT_FRAMES 45
#define RIVALS_SHARE 0.35

/* Less support is no answer: in votes, and as a share of all tiles and of the
 * tiles that matched. */
#define LEAST_SUPPORT 3
#define LEAST_SHARE 0.015
#define LEAST_CONSENT 0.12
/* A loss is a cut only after a frame with such support and a slower step, and
 * if this much of the contrast is left. Else it is a blur, a flash or darkness.
 */
#define SURE_SHARE 0.15
#define BLURRING_SPEED 12
#define LEAST_CONTRAST 0.1
/* After a flash, the tiles' contrasts still have this correlation. */
#define SAME_LAYOUT 0.6
/* In code values: a flash changes the mean by more, or by this share of the
 * way from the shadows to white. */
#define FLASH 25
#define FLASH_SHARE 0.25
#define DRIFT_RATE 0.25
/* The most contrast that a tile in a bar has, with two code values of noise. */
#define BAR_CONTRAST (TILE * TILE)
/* One with a caption has a sample as dark, and moves no further. */
#define BAR_BLACK 4
#define BAR_STEP 0.1f
/* Of the tiles of a line. */
#define BAR_SHARE 0.5

/* The key takes this share of each small difference, and all of a larger one.
 */
#define KEY_RATE 0.25
#define SMALL_DIFFERENCE 1.0
/* It is of little use with less of the support that the frame before has. */
#define USEFUL_SHARE 0.3

static guint
count_tiles (const GstClWatch *watch)
{
  return watch->columns * watch->rows;
}

/* At first, what is at the edges is more likely the background. */
static void
forget (const GstClWatch *watch, GstClComparison *comparison)
{
  comparison->move = GST_CL_NO_MOVE;
  for (gint y = 0; y < watch->rows; y++) {
    for (gint x = 0; x < watch->columns; x++) {
      gdouble out = MAX (fabs ((x + 0.5) / watch->columns - 0.5),
          fabs ((y + 0.5) / watch->rows - 0.5));

      comparison->trust[y * watch->columns + x] = (gfloat) (0.5 + out);
    }
  }
}

void
gst_cl_watch_start (GstClWatch *watch)
{
  gst_cl_watch_clear (watch);
  watch->with_last.trust = g_new (gfloat, count_tiles (watch));
  watch->with_key.trust = g_new (gfloat, count_tiles (watch));
  watch->contrasts = g_new0 (gfloat, count_tiles (watch));
  watch->doubts = g_new0 (guint8, count_tiles (watch));
  watch->last_support = 0;
  watch->drift = GST_CL_NO_MOVE;
  forget (watch, &watch->with_last);
  gst_cl_watch_take_key (watch);
}

void
gst_cl_watch_clear (GstClWatch *watch)
{
  g_clear_pointer (&watch->with_last.trust, g_free);
  g_clear_pointer (&watch->with_key.trust, g_free);
  g_clear_pointer (&watch->contrasts, g_free);
  g_clear_pointer (&watch->doubts, g_free);
}

void
gst_cl_watch_take_key (GstClWatch *watch)
{
  forget (watch, &watch->with_key);
  watch->stale = 0;
}

/* Returns FALSE if the tile in @column and @row has nothing to say. Else
 * *@source is the tile that it came from. */
static gboolean
make_vote (const GstClWatch *watch, const GstClTrack *track, gint column,
    gint row, GstClVote *vote, gint *source)
{
  gfloat match = 1 - track->mismatch / track->contrast;
  gfloat x = (gfloat) column + track->x / TILE,
         y = (gfloat) row + track->y / TILE, edge = (gfloat) OVERHANG / TILE;
  gfloat half = (track->xx - track->yy) / 2;
  gfloat largest =
      (track->xx + track->yy) / 2 + sqrtf (half * half + track->xy * track->xy);

  if (!(match > CHANCE_MATCH && largest > track->mismatch / TILE &&
          isfinite (largest) && x > -edge && y > -edge &&
          x < (gfloat) watch->columns - 1 + edge &&
          y < (gfloat) watch->rows - 1 + edge))
    return FALSE;

  *vote = (GstClVote){ (gfloat) ((column - (watch->columns - 1) / 2.0) * TILE *
                           watch->across),
    (gfloat) ((row - (watch->rows - 1) / 2.0) * TILE * watch->down),
    (gfloat) (track->x * watch->across), (gfloat) (track->y * watch->down),
    track->xx / largest + LEAST_SURENESS, track->xy / largest,
    track->yy / largest + LEAST_SURENESS,
    MIN ((match - CHANCE_MATCH) / (SURE_MATCH - CHANCE_MATCH), 1) };
  *source = (gint) (y + 0.5f) * watch->columns + (gint) (x + 0.5f);
  return TRUE;
}

static gboolean
looks_like_bar (const GstClTrack *track)
{
  return track->contrast < BAR_CONTRAST ||
      (track->darkest < BAR_BLACK && fabsf (track->x) < BAR_STEP &&
          fabsf (track->y) < BAR_STEP);
}

/* The lines of tiles that a bar takes, with the one that has its edge. They
 * start at @tracks and lie @apart. Each has @length tiles, @along from one to
 * the next. */
static gint
measure_bar (const GstClTrack *tracks, gssize apart, gint lines, gssize along,
    gint length)
{
  gint count = 0;

  for (gint flat = length; count <= lines / 3 && flat > BAR_SHARE * length;
       count++) {
    flat = 0;
    for (gint i = 0; i < length; i++)
      flat += looks_like_bar (&tracks[count * apart + i * along]);
  }
  return count > 1 ? count : 0;
}

/* Bars and their captions stand still, whatever the camera does. */
static gboolean
is_in_bars (const gint bars[4], const GstClWatch *watch, gint column, gint row)
{
  return column < bars[0] || row < bars[1] ||
      column >= watch->columns - bars[2] || row >= watch->rows - bars[3];
}

/* Sets the move of @comparison and returns its support, or else returns 0. */
static gdouble
compare (const GstClWatch *watch, GstClComparison *comparison,
    const GstClTrack *tracks)
{
  g_autofree GstClVote *votes = g_new (GstClVote, count_tiles (watch));
  g_autofree guint *tiles = g_new (guint, count_tiles (watch));
  GstClMove move = comparison->move;
  gdouble quality = 0;
  guint count = 0;
  gint source, columns = watch->columns, rows = watch->rows;
  const gint bars[] = { measure_bar (tracks, 1, columns, columns, rows),
    measure_bar (tracks, columns, rows, 1, columns),
    measure_bar (tracks + columns - 1, -1, columns, columns, rows),
    measure_bar (
        tracks + (gssize) (rows - 1) * columns, -columns, rows, 1, columns) };

  for (guint i = 0; i < count_tiles (watch); i++) {
    gint column = (gint) i % watch->columns, row = (gint) i / watch->columns;

    if (!is_in_bars (bars, watch, column, row) &&
        make_vote (watch, &tracks[i], column, row, &votes[count], &source)) {
      /* So distrust travels with what moves. */
      votes[count].trust =
          comparison
              ->trust[comparison == &watch->with_last ? (guint) source : i];
      quality += votes[count].quality;
      tiles[count] = i;
      count += watch->doubts[i] == 0;
    }
  }

  gdouble support = gst_cl_fit_move (votes, count, &move);

  if (support < MAX (MAX (LEAST_SUPPORT, LEAST_SHARE * count_tiles (watch)),
                    LEAST_CONSENT * quality))
    return 0;

  for (guint i = 0; i < count; i++) {
    comparison->trust[tiles[i]] = votes[i].trust +
        TRUST_RATE * votes[i].quality *
            (sqrtf (votes[i].agreement) - votes[i].trust);
  }
  comparison->move = move;
  return support;
}

/* Keeps the contrasts of @tracks, and says whether they look like another
 * scene's. */
static gboolean
update_contrasts (GstClWatch *watch, const GstClTrack *tracks)
{
  gdouble n = count_tiles (watch), old = 0, fresh = 0, olds = 0, freshes = 0,
          both = 0, brightening = 0, headroom = 255;

  for (guint i = 0; i < count_tiles (watch); i++) {
    gdouble before = watch->contrasts[i],
            now = sqrt (MAX (tracks[i].contrast, 0));

    old += before;
    fresh += now;
    olds += before * before;
    freshes += now * now;
    both += before * now;
    brightening += tracks[i].brightening / n;
    headroom -= tracks[i].darkest / n;
    watch->contrasts[i] = (gfloat) now;
  }
  return fabs (brightening) < MIN (FLASH, FLASH_SHARE * headroom) &&
      fresh > LEAST_CONTRAST * old &&
      n * both - old * fresh < SAME_LAYOUT *
          sqrt ((n * olds - old * old) * (n * freshes - fresh * fresh));
}

/* Returns the tiles that are in doubt. */
static guint
update_doubts (GstClWatch *watch, const GstClTrack *tracks)
{
  guint count = 0, matches = 0, rivals = 0;

  for (guint i = 0; i < count_tiles (watch); i++) {
    matches += tracks[i].mismatch < (1 - CHANCE_MATCH) * tracks[i].contrast;
    rivals += tracks[i].has_rival != 0;
  }
  /* What misleads still matches, so this is something else. */
  if (2 * matches < watch->last_matches)
    memset (watch->doubts, 0, count_tiles (watch));
  watch->last_matches = matches;

  for (guint i = 0; i < count_tiles (watch); i++) {
    watch->doubts[i] = tracks[i].has_rival && rivals > RIVALS_SHARE * matches
        ? DOUBT_FRAMES
        : MAX (watch->doubts[i] - 1, 0);
    count += watch->doubts[i] > 0;
  }
  return count;
}

GstClStep
gst_cl_watch_follow (GstClWatch *watch, const GstClTrack *tracks)
{
  gboolean was_sure = watch->last_support > SURE_SHARE * count_tiles (watch) &&
      cabs (watch->with_last.move.shift) < BLURRING_SPEED;
  gboolean is_new = update_contrasts (watch, tracks);
  gboolean is_unclear = 2 * update_doubts (watch, tracks) > count_tiles (watch);

  watch->last_support = compare (watch, &watch->with_last, tracks);
  if (watch->last_support > 0) {
    watch->drift.shift +=
        DRIFT_RATE * (watch->with_last.move.shift - watch->drift.shift);
    return (GstClStep){ GST_CL_STEP_FOLLOWED, watch->with_last.move };
  }
  if (!was_sure || !is_new || is_unclear)
    return (GstClStep){ GST_CL_STEP_LOST, GST_CL_NO_MOVE };

  forget (watch, &watch->with_last);
  watch->drift = GST_CL_NO_MOVE;
  return (GstClStep){ GST_CL_STEP_CUT, GST_CL_NO_MOVE };
}

gboolean
gst_cl_watch_anchor (GstClWatch *watch, const GstClTrack *tracks,
    guint patience, GstClStep *step)
{
  GstClComparison *key = &watch->with_key;
  GstClMove before = key->move;
  GstClMove reckoned = key->move = gst_cl_move_join (before, step->move);
  gdouble support = compare (watch, key, tracks);
  gboolean is_near = step->kind == GST_CL_STEP_FOLLOWED &&
      cabs (key->move.shift - reckoned.shift) < SMALL_DIFFERENCE;
  gdouble rate = is_near ? KEY_RATE : 1;

  /* A few tiles of the key must not overrule many of the frame before. */
  if (rate == 1 && support < USEFUL_SHARE / 2 * watch->last_support)
    rate = 0;
  key->move.shift = reckoned.shift + rate * (key->move.shift - reckoned.shift);
  key->move.turn = reckoned.turn + rate * (key->move.turn - reckoned.turn);
  /* Where the key still matches, there was no cut. */
  if (support > 0)
    *step = (GstClStep){ GST_CL_STEP_FOLLOWED,
      gst_cl_move_join (gst_cl_move_invert (before), key->move) };
  else if (step->kind == GST_CL_STEP_CUT)
    key->move = GST_CL_NO_MOVE;

  watch->stale =
      support < USEFUL_SHARE * watch->last_support ? watch->stale + 1 : 0;
  return watch->stale > patience;
}
