/* The Levenshtein distance from one query to each of many words of differing lengths. */
#define QUERY_LENGTH 24
#define WORD_SPACE 32

kernel void edit_distance(constant uchar *query, global const uchar *words,
                          global const uchar *lengths, global int *distances)
{
    int word = get_global_id(0), row[QUERY_LENGTH + 1];
    for (int j = 0; j <= QUERY_LENGTH; j++)
        row[j] = j;
    for (int i = 0; i < lengths[word]; i++) {
        uchar letter = words[word * WORD_SPACE + i];
        int diagonal = row[0]++;
        for (int j = 1; j <= QUERY_LENGTH; j++) {
            int best = min(min(row[j], row[j - 1]) + 1, diagonal + (letter != query[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    distances[word] = row[QUERY_LENGTH];
}
