/* Users' text, numbers and links in the web page, and its style.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/html.h"

#include "common/base.h"
#include "converter/report/display.h"

#include <libiberty/safe-ctype.h>

void
html_text (const struct page *page, const char *text)
{
  for (; *text; text++)
    if (strchr ("<>&\"'", *text))
      fprintf (page->stream, "&#%d;", *text);
    else
      putc (ISCNTRL (*text) ? '?' : *text, page->stream);
}

void
html_name (const struct page *page, const char *name, bool with_parameters)
{
  AUTO_FREE char *shown = display_name (name, with_parameters);
  html_text (page, shown);
}

/* The gaps are empty elements, so that a count can be searched and copied.  */
void
html_count (const struct page *page, uint64_t count)
{
  if (count >= 1000)
    html_count (page, count / 1000);
  fprintf (page->stream, count >= 1000 ? "<i></i>%03d" : "%d",
           (int)(count % 1000));
}

void
html_link_to_source (const struct page *page, const struct instance *instance)
{
  const char *source = instance->id.source;
  const struct heat_file *file
      = source ? map_find_string (&page->files, source) : NULL;
  if (!file || !instance->id.line)
    return;
  ARRAY_FOR_EACH (line, file->lines.items)
    if (line->count && (uint32_t)line->at.line >= instance->id.line)
      {
        fprintf (page->stream, " href='#f%td-%" PRId32 "'",
                 file - page->annotation->heat->files, line->at.line);
        return;
      }
}

void
html_style (const struct page *page)
{
  fputs ("<style>\n"
         ":root { color-scheme: light dark; --ink: #1f2328; --paper: #fff;\n"
         "  --faint: #636c76; --rule: #d8dee4; --link: #0757b8 }\n"
         "@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3;\n"
         "  --paper: #14181d; --faint: #9aa4af; --rule: #333a42;\n"
         "  --link: #6cb0ff } }\n"
         "body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink);\n"
         "  background: var(--paper); max-width: 84em; margin: 0 auto;\n"
         "  padding: 0 1.5em 4em }\n"
         "h1, h3, .name { overflow-wrap: anywhere }\n"
         "h1 { font-size: 1.6em; margin: .8em 0 .2em }\n"
         "h2 { font-size: 1.2em; margin: 1.4em 0 .3em }\n"
         "h3 { font-size: 1em; margin: 1.6em 0 .4em }\n"
         "p { margin: .3em 0 }\n"
         "a[href] { color: var(--link); text-decoration: none }\n"
         "a[href]:hover { text-decoration: underline }\n"
         "nav { position: sticky; top: 0; z-index: 1; padding: .5em 0;\n"
         "  background: var(--paper); border-bottom: 1px solid var(--rule) }\n"
         "nav a { margin-right: 1.5em; display: inline-block }\n"
         "[id] { scroll-margin-top: 8em }\n"
         "h2[id] { scroll-margin-top: 3em }\n"
         "small, .note, th { color: var(--faint); font-weight: normal }\n"
         "i { margin-left: .25em }\n"
         ".scroll { max-height: 19em; overflow: auto }\n"
         "table { border-collapse: collapse; width: 100% }\n"
         "th, td { padding: .15em .6em; text-align: right; width: 1%;\n"
         "  white-space: nowrap; font-variant-numeric: tabular-nums }\n"
         "th { position: sticky; top: 0; background: var(--paper) }\n"
         "td { border-top: 1px solid var(--rule); vertical-align: top }\n"
         ".name { text-align: left; white-space: normal; width: auto;\n"
         "  min-width: 12em }\n"
         ".bar { min-width: 8em; background: linear-gradient(to right,\n"
         "  #f9731655 var(--share), transparent 0) }\n"

         ".icicle, .callees { display: flex }\n"
         ".icicle div { flex: none; overflow: hidden }\n"
         ".icicle a { display: block; padding: .15em 0; text-indent: .35em;\n"
         "  font-size: 12px; color: #1f2328; white-space: nowrap;\n"
         "  overflow: hidden; text-overflow: ellipsis;\n"
         "  background: hsl(var(--hue) 90% 74%);\n"
         "  box-shadow: inset -1px -1px var(--paper) }\n"
         ".icicle a:hover { filter: brightness(1.1) }\n"
         ".source { overflow-x: auto; border: 1px solid var(--rule);\n"
         "  font: 12.5px/1.4 ui-monospace, monospace }\n"
         ".source td { border: 0; padding: 0 .6em }\n"
         ".source td:nth-child(2), .h0, .gap { color: var(--faint) }\n"
         ".source td:last-child { text-align: left; white-space: pre;\n"
         "  width: auto }\n"
         ".source small { margin-left: 2em }\n"
         ".gap td { background: #8882; line-height: .5 }\n"
         ".h1 { background: #facc1514 } .h2 { background: #facc1538 }\n"
         ".h3 { background: #f9731640 } .h4 { background: #ef444455 }\n"
         "tr:target { outline: 2px solid var(--link); outline-offset: -2px }\n"
         "</style>\n",
         page->stream);
}
