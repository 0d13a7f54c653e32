// The choice of tiles, and what happens when they do not come. frontend/tiles.py lists them.
(window.xunlu ??= {}).tiles = (() => {
  const PLAIN = { id: "none", urls: [] };
  const PATIENCE_MS = 6000;
  const STORED = "xunlu.layer";
  let map, layers, current, menu, shown, timer;

  function attach(leaflet) {
    const { element, say } = xunlu.map;
    map = leaflet;
    shown = L.layerGroup().addTo(map);
    layers = [...JSON.parse(document.querySelector("#atlas").dataset.tiles), PLAIN];
    menu = element("select", "float", ...layers.map((layer) => new Option(name(layer), layer.id)));
    Object.assign(menu, { id: "layers", ariaLabel: say("layers"), hidden: layers.length === 1 });
    menu.onchange = () => choose(find(menu.value));
    map.getContainer().before(menu);
    addEventListener("xunlu:address", follow);
    follow();
  }

  const find = (id) => layers.find((layer) => layer.id === id);

  function name({ provider, kind }) {
    const { say } = xunlu.map;
    return provider ? say("layer", { provider: say(provider) ?? provider, kind: say(kind) }) : say("plain");
  }

  /** A browser that refuses storage only forgets the choice. */
  function stored(id) {
    try {
      return id ? localStorage.setItem(STORED, id) : localStorage.getItem(STORED);
    } catch {
      return null;
    }
  }

  function follow() {
    const usual = layers.find(({ kind }) => kind === "street") ?? PLAIN;
    const layer = find(new URLSearchParams(location.search).get("layer")) ?? find(stored()) ?? usual;
    if (layer !== current) show(layer);
    if (layer !== usual) xunlu.map.remember("layer", layer.id);
  }

  function choose(layer) {
    stored(layer.id);
    xunlu.map.remember("layer", layer.id);
    show(layer);
  }

  function show(layer) {
    current = layer;
    menu.value = layer.id;
    shown.clearLayers();
    report(false);
    const crs = layer.shifted ? xunlu.gcj02 : L.CRS.EPSG3857;
    if (crs !== map.options.crs) {
      const centre = map.getCenter();
      map.options.crs = crs;
      map.setView(centre, map.getZoom(), { reset: true });
    }
    // OpenStreetMap is always credited, for the gazetteer's roads.
    const options = { attribution: layer.provider === "osm" ? "" : layer.credit, subdomains: layer.subdomains };
    const sheets = layer.urls.map((url) => L.tileLayer(url, { ...options, className: `tiles-${layer.kind}` }));
    if (sheets.length) watch(sheets[0], layer);
    for (const sheet of sheets) shown.addLayer(sheet);
  }

  /** A blocked host seldom refuses: more often it never answers. */
  function watch(sheet, layer) {
    let balance = 0;
    const tell = (failed) => layer === current && report(failed);
    const wait = () => (timer ??= setTimeout(tell, PATIENCE_MS, true));
    sheet.on({
      loading: () => (balance = 0),
      tileloadstart: wait,
      tileerror: () => balance--,
      tileload() {
        if (++balance > 0) tell(false);
        if (sheet.isLoading()) wait();
      },
      load: () => tell(balance < 0),
    });
  }

  function report(failed) {
    const { say, button } = xunlu.map;
    clearTimeout(timer);
    timer = null;
    const offer = (layer) => button("link", name(layer), () => (choose(layer), menu.focus()));
    const others = layers.filter((layer) => layer !== current).map(offer);
    xunlu.overlay.warn("tiles", failed && say("tiles_down", { layer: name(current) }), ...others);
  }

  return { attach };
})();
