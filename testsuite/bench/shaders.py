"""Seeded generators of large shaders, for glslang to compile.
SPDX-License-Identifier: GPL-3.0-or-later"""

from random import Random

EXPRESSIONS = ("({} + {})", "({} * {})", "({} - {}.wzyx)", "max({}, {})",
               "mix({}, {}, 0.25)", "(normalize({}) * dot({}, tint))",
               "(n > 2 ? {} : {})", "vec4({}.xy, {}.z, 1.0)")
STATEMENTS = ("a = {};", "b += {};", "if (a.x < b.y) a = {}; else b = {};",
              "for (int i = 0; i < n; i++) {{ b *= {}; a[i & 3] = b.x; }}",
              "{{ Light l; l.colour = {}; l.range = a.w; b = l.colour; }}",
              "switch (n) {{ case 1: a = {}; break; default: b = {}; }}")


def _functions(seed: int, count: int) -> str:
    """Functions that call earlier ones, the last of them named "shade"."""
    random = Random(seed)

    def fill(form: str, depth: int) -> str:
        return form.format(*(expression(depth) for _ in range(2)))

    def expression(depth: int) -> str:
        if depth and random.random() < 0.8:
            return fill(random.choice(EXPRESSIONS), depth - 1)
        return random.choice(("a", "b", "tint", "SCALED(a)",
                              f"vec4({random.randrange(99)}.5, 0, 1, 2)"))

    lines = ["#define SCALED(v) ((v) * 0.5)",
             "struct Light { vec4 colour; float range; };"]
    for number in range(count, 0, -1):
        name = f"step{number}" if number > 1 else "shade"
        lines += [f"vec4 {name}(vec4 a, vec4 b, int n) {{",
                  *(fill(form, 3) for form in random.choices(STATEMENTS, k=8)),
                  f"return step{number + 1}(b, a, n + 1); }}"
                  if number < count else "return a; }"]
    return "\n".join(lines)


def glsl(seed: int, functions: int) -> bytes:
    return ("#version 450\n"
            "layout(binding = 0) uniform Scene { vec4 tint; };\n"
            "layout(location = 0) out vec4 colour;\n"
            f"{_functions(seed, functions)}\n"
            "void main() { colour = shade(gl_FragCoord, tint, 1); }\n"
            ).encode()


def hlsl(seed: int, functions: int) -> bytes:
    return ("#define vec4 float4\n#define mix lerp\n"
            "cbuffer Scene { vec4 tint; };\n"
            f"{_functions(seed, functions)}\n"
            "vec4 main(vec4 at : SV_Position) : SV_Target\n"
            "{ return shade(at, tint, 1); }\n").encode()
