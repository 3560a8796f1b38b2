/* A JsonCpp workload: an order service that writes, parses and sums up.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver.h"

#include <json/json.h>
#include <memory>

static Json::Value
random_order ()
{
  Json::Value order;
  order["id"] = random_below (1000000);
  order["paid"] = random_below (4) != 0;
  order["customer"]["name"] = random_word () + " " + random_word ();
  order["customer"]["region"] = "region" + std::to_string (random_below (12));
  if (random_below (5) == 0)
    order["note"] = "\"" + random_word () + "\"\tcaf\xc3\xa9";
  for (int n = 1 + random_below (5); n > 0; n--)
    {
      Json::Value &item = order["items"].append (Json::objectValue);
      item["product"] = random_word ();
      item["cents"] = random_below (20000);
      for (int tags = random_below (4); tags > 0; tags--)
        item["tags"].append (random_word ());
    }
  return order;
}

static Json::Value
random_orders ()
{
  Json::Value orders;
  for (int n = 20 + random_below (40); n > 0; n--)
    orders.append (random_order ());
  return orders;
}

static Json::Value
sales_by_region (const Json::Value &orders)
{
  Json::Value sales;
  for (const Json::Value &order : orders)
    if (order["paid"].asBool ())
      {
        Json::Value &sum = sales[order["customer"]["region"].asString ()];
        for (const Json::Value &item : order["items"])
          sum = sum.asInt () + item["cents"].asInt ();
      }
  return sales;
}

static uint64_t
serve_orders ()
{
  Json::StreamWriterBuilder writer;
  writer["indentation"] = random_below (2) ? " " : "";
  std::unique_ptr<Json::CharReader> reader (
      Json::CharReaderBuilder ().newCharReader ());
  Json::Value sent = random_orders (), received;
  std::string text = Json::writeString (writer, sent);
  uint64_t result = 0;
  for (int clients = 2; clients > 0; clients--)
    {
      reader->parse (text.data (), text.data () + text.size (), &received,
                     nullptr);
      result += Json::writeString (writer, sales_by_region (received)).size ();
    }
  return result + (sent == received);
}

/* The older reader and writers, with comments and paths.  */
static uint64_t
edit_settings ()
{
  Json::Value settings = random_orders (), reread;
  for (Json::Value &entry : settings)
    entry.setComment ("// " + random_word (), Json::commentBefore);
  Json::Reader ().parse (Json::StyledWriter ().write (settings), reread);
  for (Json::Value &entry : reread)
    Json::Path (".customer.limits[1]").make (entry) = random_below (100);
  return Json::FastWriter ().write (reread).size ();
}

int
main (int argc, char **argv)
{
  return drive (argc, argv, serve_orders, edit_settings);
}
