/* Two programs that mostly wait for memory: a store of records, and searches
   of a graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver.h"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_map>
#include <vector>

static const int n_keys = 400000;

static uint64_t
use_store ()
{
  static std::unordered_map<int, std::string> names;
  static std::map<int, int> visits;
  uint64_t sum = 0;
  for (int i = 0; i < 10000; i++)
    {
      int key = random_below (n_keys) * 4099;
      auto found = names.find (key);
      if (found == names.end ())
        names.emplace (key, random_word ());
      else if (random_below (16) == 0)
        names.erase (found);
      else if (found->second.size () > 8)
        sum += ++visits[key];
      else
        sum += std::count (found->second.begin (), found->second.end (), 'e');
    }
  return sum;
}

struct road
{
  int to, length;
};

typedef std::vector<std::vector<road>> graph;

static graph
random_graph ()
{
  graph roads (n_keys);
  for (int i = 0; i < 3 * n_keys; i++)
    roads[random_below (n_keys)].push_back (
        { random_below (n_keys), 1 + random_below (100) });
  return roads;
}

static uint64_t
search_graph ()
{
  static const graph roads = random_graph ();
  std::vector<int> distances (n_keys, INT32_MAX);
  std::priority_queue<std::pair<int, int>> frontier;
  for (int i = 0; i < 10; i++)
    frontier.push ({ 0, random_below (n_keys) });
  uint64_t sum = 0;
  while (!frontier.empty ())
    {
      int distance = -frontier.top ().first, town = frontier.top ().second;
      frontier.pop ();
      if (distance > distances[town])
        continue;
      sum += distance;
      for (const road &next : roads[town])
        if (distance + next.length < distances[next.to])
          {
            distances[next.to] = distance + next.length;
            frontier.push ({ -distances[next.to], next.to });
          }
    }
  return sum;
}

int
main (int argc, char **argv)
{
  return drive (argc, argv, use_store, search_graph);
}
