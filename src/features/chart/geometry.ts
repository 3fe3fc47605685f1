const CORNER_REACH = 32;

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its top left corner. */
export interface Box extends Point, Size {}

export function moved<Placed extends Point>(placed: Placed, by: Point): Placed {
  return { ...placed, x: Math.round(placed.x + by.x), y: Math.round(placed.y + by.y) };
}

/** Where the line from the box's centre to a point outside it crosses its border. */
export function borderToward({ x, y, width, height }: Box, outside: Point): Point {
  const centre = { x: x + width / 2, y: y + height / 2 };
  const dx = outside.x - centre.x;
  const dy = outside.y - centre.y;
  const scale = Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy), 1);
  return moved(centre, { x: dx * scale, y: dy * scale });
}

/** Where the rounding of a corner begins on its side toward `other`. It is short, so that a label stays on its edge. */
function besideCorner(corner: Point, other: Point): string {
  const dx = other.x - corner.x;
  const dy = other.y - corner.y;
  const share = Math.min(0.5, CORNER_REACH / Math.hypot(dx, dy));
  const { x, y } = moved(corner, { x: dx * share, y: dy * share });
  return `${x} ${y}`;
}

/** SVG path data that follows the points, with rounded corners. */
export function smoothPath(points: readonly Point[]): string {
  const steps = points.map((point, index) => {
    const before = points[index - 1];
    const after = points[index + 1];
    if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
    return `L${besideCorner(point, before)}Q${point.x} ${point.y} ${besideCorner(point, after)}`;
  });
  return steps.join('');
}
