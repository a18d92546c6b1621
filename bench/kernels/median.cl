/* The median of each pixel's 3 x 3 neighbourhood, with the edges repeated. */
uchar middle(uchar a, uchar b, uchar c)
{
    return max(min(a, b), min(max(a, b), c));
}

kernel void median(global const uchar *from, global uchar *to, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    uchar highest_low = 0, lowest_high = 255, middles[3];
    for (int i = 0; i < 3; i++) {
        global const uchar *row = from + clamp(y + i - 1, 0, height - 1) * width;
        uchar a = row[max(x - 1, 0)], b = row[x], c = row[min(x + 1, width - 1)];
        highest_low = max(highest_low, min(min(a, b), c));
        lowest_high = min(lowest_high, max(max(a, b), c));
        middles[i] = middle(a, b, c);
    }
    to[y * width + x] =
        middle(highest_low, middle(middles[0], middles[1], middles[2]), lowest_high);
}
