// The window's picture where it shows more than display.frag: a layer, the selection, the sharp plane, or alpha.
#include "develop/screen.glsl"

uniform int view;                // a lucida::View
uniform vec3 selected;           // an owner's number from 1, or 0; and a range of its parts' numbers
uniform sampler2D alsoSelected;  // rows of 256 flags, for further parts by their numbers
uniform vec2 sharp;              // the range of depths to mark; empty for none
uniform float targetDepth;
uniform bool composes;  // the picture is the light alone, and there is a matte

const vec3 ACCENT = vec3(0.95, 0.65, 0.24);

// From black through purple and orange to pale yellow, ever lighter.
vec3 heat(float x) {
    x = saturate(x);
    return vec3(smoothstep(0.0, 0.7, x), x * x * x, 0.55 * sin(PI * min(1.3 * x, 1.0)) + 0.7 * smoothstep(0.8, 1.0, x));
}

vec3 viewAt(ivec2 pixel) {
    vec4 identity = at(firstHitLayers, LAYER_IDENTITY, pixel);
    switch (view) {
        case 1: return srgbFromLinear(at(surfaceLayers, LAYER_ALBEDO, pixel).rgb);
        case 2: return 0.5 + 0.5 * at(surfaceLayers, LAYER_NORMAL, pixel).xyz;
        case 3: return vec3(exp2(-square(identity.y / targetDepth)));
        case 4:
            return heat(1.0 + log2(length(errorAt(pixel)) / (length(at(lightLayer, pixel).rgb) + 1e-9) + 1e-9) / 8.0);
        case 5: return heat(log2(identity.w + 1.0) / 7.0);
    }
    vec4 picture = pictureHere();
    if (composes)
        picture = composed(pixel, picture.rgb, litShare(at(matteLayers, LAYER_MATTE, pixel)), hasAlpha, solid.rgb);
    picture = screenColor(picture);
    ivec2 check = ivec2(gl_FragCoord.xy) / 12;
    return mix(vec3((check.x + check.y) % 2 == 0 ? 0.62 : 0.72), picture.rgb, picture.a);
}

bool isSelected(ivec2 pixel) {
    vec4 identity = at(firstHitLayers, LAYER_IDENTITY, pixel);
    ivec2 flag = ivec2(int(identity.z) % 256, int(identity.z) / 256);
    bool isFlagged = flag.y < textureSize(alsoSelected, 0).y && texelFetch(alsoSelected, flag, 0).r > 0.0;
    return identity.x == selected.x && (isFlagged || (identity.z >= selected.y && identity.z < selected.z));
}

// The selection's mask is interpolated between the picture's pixels, and the outline follows the line where it is one
// half. So the outline is at most two pixels of the window wide, however coarse the picture is.
float outlineHere() {
    vec2 place = position * vec2(textureSize(firstInput, 0)) - 0.5 + 1.0 / 1024.0;
    ivec2 corner = ivec2(floor(place));
    vec2 along = fract(place);
    vec4 mask = vec4(isSelected(corner), isSelected(corner + ivec2(1, 0)), isSelected(corner + ivec2(0, 1)),
                     isSelected(corner + 1));
    vec2 columns = mix(mask.xy, mask.zw, along.y);
    vec2 rows = mix(mask.xz, mask.yw, along.x);
    float slope = length(vec2(columns.y - columns.x, rows.y - rows.x) * fwidth(place));
    float distance = abs(mix(columns.x, columns.y, along.x) - 0.5) / (slope + 1e-6);
    return selected.x > 0.0 ? saturate(1.5 - distance) : 0.0;
}

void main() {
    ivec2 pixel = ivec2(position * vec2(textureSize(firstInput, 0)));
    vec3 shown = viewAt(pixel);
    float depth = at(firstHitLayers, LAYER_IDENTITY, pixel).y;
    if (depth > sharp.x && depth < sharp.y) shown = mix(shown, ACCENT, 0.45);
    color = vec4(mix(shown, ACCENT, outlineHere()), 1.0);
}
