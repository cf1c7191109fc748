"""One shader in each dialect. Its body sees `uv`, `xy` and `read(sampler, uv)`, and sets `result`."""

DIALECTS = {
    "shadertoy": """{head}
#define read texture
#define frame iChannel0
void mainImage(out vec4 result, in vec2 xy) {{
    vec2 uv = xy / iResolution.xy;
    {body}
}}""",
    "sfml": """uniform sampler2D texture;
{head}
#define read texture2D
#define frame texture
void main() {{
    vec2 uv = gl_TexCoord[0].xy, xy = gl_FragCoord.xy;
    vec4 result;
    {body}
    gl_FragColor = result * gl_Color;
}}""",
    "gamemaker": """precision mediump float;
varying vec2 v_vTexcoord;
varying vec4 v_vColour;
{head}
#define read texture2D
#define frame gm_BaseTexture
void main() {{
    vec2 uv = v_vTexcoord, xy = gl_FragCoord.xy;
    vec4 result;
    {body}
    gl_FragColor = result * v_vColour;
}}""",
    "330": """#version 330 core
uniform sampler2D frame;
{head}
#define read texture
in vec2 uv;
layout(location = 0) out vec4 result;
void main() {{
    vec2 xy = gl_FragCoord.xy;
    {body}
}}""",
}


def written(body="result = read(frame, uv);", head="", dialect="shadertoy"):
    return DIALECTS[dialect].format(head=head, body=body)
