"""Small scenes whose truth is known, written and read by GDAL's own bindings."""
import json

import numpy as np
from osgeo import gdal, gdal_array, osr

from harness import CliTest

gdal.UseExceptions()
UTM, CORNER, METRES = 32615, (462000, 1741000), 30
QUICK = ("--kernel", "rbf", "-C", 8)
NAMES = {1: "field", 2: "lake", 3: "town"}


def ground(seed=0, side=60, bands=5):
    """The true class of each pixel, in 3 x 3 blocks, and 16-bit bands of which only the last tells them apart."""
    truth = np.kron((np.add.outer(np.arange(3), np.arange(3)) % 3 + 1), np.ones((side // 3, side // 3), int))
    values = np.random.default_rng(seed).normal(1000, 100, (bands, side, side))
    values[-1] = 100 * truth + np.random.default_rng(seed + 1).normal(0, 8, truth.shape)
    return truth, values.astype(np.int16)


def boxes(side=60):
    """(class, left, top, right, bottom) of a square in the middle of each block."""
    third = side // 3
    return [((i + j) % 3 + 1, j * third + 6, i * third + 6, (j + 1) * third - 6, (i + 1) * third - 6)
            for i in range(3) for j in range(3)]


def labels(side=60):
    marked = np.zeros((side, side), np.uint8)
    for value, left, top, right, bottom in boxes(side):
        marked[top:bottom, left:right] = value
    return marked


def to_degrees(x, y):
    systems = [osr.SpatialReference(), osr.SpatialReference()]
    for system, code in zip(systems, (UTM, 4326)):
        system.ImportFromEPSG(code)
        system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return osr.CoordinateTransformation(*systems).TransformPoint(CORNER[0] + METRES * x, CORNER[1] - METRES * y)[:2]


class SceneTest(CliTest):
    def raster(self, name, values, no_data=None, options=(), corner=CORNER, epsg=UTM, step=METRES):
        values = values.reshape(-1, *values.shape[-2:])
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        file = gdal.GetDriverByName("GTiff").Create(str(path), values.shape[2], values.shape[1], len(values),
                                                    gdal_array.NumericTypeCodeToGDALTypeCode(values.dtype), options)
        if corner:
            file.SetGeoTransform((corner[0], step, 0, corner[1], 0, -step))
            file.SetProjection(f"EPSG:{epsg}")
        for number, band in enumerate(values, 1):
            file.GetRasterBand(number).WriteArray(band)
            if no_data is not None:
                file.GetRasterBand(number).SetNoDataValue(no_data)
        return name

    def read(self, name):
        return gdal.Open(str(self.dir / name)).ReadAsArray()

    def geojson(self, name, shapes):
        """`shapes` are pairs of properties and geometry."""
        features = [{"type": "Feature", "properties": about, "geometry": shape} for about, shape in shapes]
        return self.write(name, json.dumps({"type": "FeatureCollection", "features": features}))

    def polygons(self, name="fields.geojson", place=to_degrees):
        def square(left, top, right, bottom):
            corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
            return {"type": "Polygon", "coordinates": [[place(*corner) for corner in corners]]}
        return self.geojson(name, [({"id": i, "class": NAMES[box[0]]}, square(*box[1:]))
                                   for i, box in enumerate(boxes())])

    def samples(self, *data):
        """Each sample's outcome in cross-validation."""
        return self.json("cv", *data, *QUICK)["results"][0]["predictions"]

    def marked(self, *data):
        return {(sample["x"], sample["y"]): sample["label"] for sample in self.samples(*data)}
