#pragma once

#include "scene/scene.h"

// A clear sky, in candela per square metre. How much light its sun and its dome give is fitted to the model of Hosek
// and Wilkie (2012, 2013). How the dome's light and colour are spread is that of Preetham, Shirley and Smits (1999).
namespace lucida {

// The dome without the sun's disc, over a plain ground, as an equirectangular image.
Image daylightImage(const Sun& sun);
// The sun of a sky that has one, with the sky's emission and rotation.
Light sunlightOf(const Sky& sky);

}  // namespace lucida
