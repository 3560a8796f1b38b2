/* A yaml-cpp workload: deployment descriptions that are parsed and checked.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver.h"

#include <yaml-cpp/yaml.h>

static std::string
random_service (int number)
{
  std::string text = "service" + std::to_string (number) + ":\n";
  text += "  image: \"" + random_word () + "/";
  text += random_word () + "\"\n";
  text += "  replicas: " + std::to_string (random_below (9)) + "\n";
  if (random_below (3) == 0)
    text += "  # " + random_word () + "\n  limits: {cpu: 2, memory: 4G}\n";
  text += "  steps:\n";
  for (int n = 1 + random_below (4); n > 0; n--)
    {
      text += "    - name: " + random_word () + "\n";
      text += random_below (4) ? "      run: " : "      run: |\n        ";
      text += random_word () + " --all\n";
    }
  return text;
}

static uint64_t
check_deployment ()
{
  std::string text;
  for (int n = 10 + random_below (20); n > 0; n--)
    text += random_service (n);
  uint64_t result = 0;
  for (const auto &service : YAML::Load (text))
    {
      result += service.second["image"].Scalar ().size ();
      for (const YAML::Node &step : service.second["steps"])
        result = result * 3 + step["run"].Scalar ().size ();
    }
  return result;
}

static uint64_t
emit_report ()
{
  YAML::Emitter report;
  report << YAML::BeginSeq;
  for (int n = 50 + random_below (50); n > 0; n--)
    {
      report << YAML::BeginMap << random_word () << YAML::Flow;
      report << YAML::BeginSeq << random_word () + ": ok" << (n % 2 == 0);
      report << YAML::EndSeq << YAML::EndMap;
    }
  report << YAML::EndSeq;
  return report.size ();
}

int
main (int argc, char **argv)
{
  return drive (argc, argv, check_deployment, emit_report);
}
