"""Tables as people save them. Each holds the same five points, on the line y = 0.6 + 0.8x."""

BODY = "1,1\n2,3\n3,2\n4,5\n5,4\n"
LABELLED = "A,1,1\nB,2,3\nC,3,2\nD,4,5\nE,5,4\n"
FORMS = {
    "no header": BODY,
    "no final line end": "x,y\n" + BODY[:-1],
    "mixed line ends": "x,y\r1,1\r\n2,3\n3,2\r4,5\r\n5,4\r",
    "DOS end of file": "x,y\r\n" + BODY + "\x1a",
    "sep line": "sep=:\nx:y\n" + BODY.replace(",", ":"),
    "title": "Trial 7, second run\n\nx,y\n" + BODY,
    "padded title": "Results,\n,\nx,y\n" + BODY,
    "title, no header": "Results\n" + BODY,
    "export details": "Exported,2024-03-01\nOperator,K\nSamples,5\n\nx,y\n" + BODY,
    "details against the header": "Date:,2024-03-01,\nRange,0,\nid,x,y\n" + LABELLED,
    "many details": "".join(f"Setting {i},{i}\n" for i in range(30)) + "\nx,y\n" + BODY,
    "long comment": "# made with settings 1, 2 and 3\n" * 900 + "x,y\n" + BODY,
    "comments among rows": "x,y\n1,1\n# pause, 5 min\n2,3\n#9,9\n3,2\n4,5\n5,4\n",
    "comment header": "# made by hand\n# x y\n" + BODY.replace(",", " "),
    "hash as a name": "#,x,y\n1,1,1\n2,2,3\n3,3,2\n4,4,5\n5,5,4\n",
    "hash in labels": "id,x,y\n#1,1,1\n#2,2,3\n#3,3,2\n#4,4,5\n#5,5,4\n",
    "units": "x,y\n(mm),(kg)\n" + BODY,
    "group names": ",measured,\nid,x,y\n" + LABELLED,
    "years as names": "country,2019,2020\n" + LABELLED,
    "pandas index": ",a,b\n0,1,1\n1,2,3\n2,3,2\n3,4,5\n4,5,4\n",
    "pandas default names": ",0,1\n0,1,1\n1,2,3\n2,3,2\n3,4,5\n4,5,4\n",
    "row names": "a,b\n" + LABELLED,
    "row numbers": '"a" "b"\n"1" 1 1\n"2" 2 3\n"3" 3 2\n"4" 4 5\n"5" 5 4\n',
    "R's print": "  a b\n1 1 1\n2 2 3\n3 3 2\n4 4 5\n5 5 4\n",
    "unnamed last column": "x,y\n2,3,ok\n1,1,ok\n3,2,low\n4,5,ok\n5,4,ok\n",
    "unnamed last column of flags": "x,y\n1.0,1,8\n2.0,3,8\n3.0,2,5\n4.0,5,8\n5.0,4,8\n",
    "some remarks": "x,y\n1,1\n2,3\n3,2,ok\n4,5\n5,4,,3.0\n",
    "trailing delimiters": "x,y\n" + BODY.replace("\n", ",,\n"),
    "empty rows and columns": ",,,\n,x,,y\n,1,,1\n\n,2,,3\n,,,\n,3,,2\n   \n,4,,5\n,5,,4\n,,,\n",
    "short rows": "x,y,note\n1,1\n2,3,ok\n3,2\n4,5\n5,4\n",
    "header again": "x,y\n1,1\n2,3\nx,y\n3,2\n4,5\n5,4\n",
    "three folds": "x,y,,x,y,,x,y\n1,1,,3,2,,5,4\n2,3,,4,5,,,\nSource: none\n",
    "folds in spaces": "x y  x y\n1 1  4 5\n2 3  5 4\n3 2\n",
    "folds with a total": "n,x,y,n,x,y\nA,1,1,D,4,5\nB,2,3,E,5,4\nC,3,2,計,15,15\n",
    "footnotes": "x,y\n" + BODY + "\nSource: Smith, 2020\n* provisional\n※ 速報値\n",
    "one-word footer": "x,y\n" + BODY + "END\n",
    "total and mean": "id,x,y\n" + LABELLED + "合　計,15,15\n平均,3,3\nMax,5,5\nNote: none,,\n",
    "total labelled last": "x,y,id\n1,1,A\n2,3,B\n3,2,C\n4,5,D\n5,4,E\n15,15,Total\n",
    "spaces after commas": "no, a, b\n1, 1, 1\n2, 2, 3\n3, 3, 2\n4, 4, 5\n5, 5, 4\n",
    "no units": "x,y\n-,-\n" + BODY,
    "falling years as names": "country,2020,2019\n" + LABELLED,
    "percentages as names": "id,5%,10%\n" + LABELLED,
    "dates as names": "shop,2024-01-01,2024-02-01\n" + LABELLED,
    "a wavelength as a name": "Title, by A\n\nconc,254\n" + BODY,
    "a row for each variable": "Table 2\nx,1,2,3,4,5\ny,1,3,2,5,4\n",
    "numbered, sideways": "No.\t1\t2\t3\t4\t5\na\t2\t1\t3\t4\t5\nb\t3\t1\t2\t5\t4\n",
    "people called Max and Min": "id,x,y\nA,1,1\nD,4,5\nE,5,4\nMax,2,3\nMin,3,2\n",
    "labels like notes": "id,x,y\n" + LABELLED.replace("E", "Note: e"),
    "a label before the names": "Data:  y  x\n 1 1\n 3 2\n 2 3\n 5 4\n 4 5 provisional\n",
    "total first": "id,x,y\nTotal,15,15\n" + LABELLED,
    "total in a number column": "x,y\n" + BODY + "Total,15\n",
    "unlabelled total": "id,x,y\n" + LABELLED + ",15,15\n",
    "subtotals": "id,x,y\nA,1,1\nB,2,3\nSubtotal,3,4\nC,3,2\nD,4,5\nE,5,4\nSubtotal,12,11\nTotal,15,15\n",
    "Total sorts last": "id,x,y\nA,1,1\nB,2,3\nC,4,5\nD,5,4\nTotal Oil,3,2\n",
    "a starred label last": "id,x,y\n" + LABELLED.replace("E", "*E"),
    "inch marks": 'id,x,y\n3" pipe,1,1\nB,2,3\n"C, 5"" x\n2",3,2\n6",4,5\nE,5,4\n',
    "padded quotes": 'x, y, id\n1, 1, "a, b"\n2, 3, "c"\n3, 2, "d"\n4, 5, "e"\n5, 4, "f"\n',
    "markdown": "```\n| x | y |\n|:--|--:|\n"
    + "".join(f"| {r[0]} | {r[2]} |\n" for r in BODY.split())
    + "```\n",
    "psql": " x | y\n---+---\n" + BODY.replace(",", " | ") + "(5 rows)\n",
    "mysql": "+---+---+\n| x | y |\n+---+---+\n"
    + "".join(f"| {r[0]} | {r[2]} |\n" for r in BODY.split())
    + "+---+---+\n",
    "aligned, with spaces in names": (
        "City name   flow x  out y\nNew York    1       1\nRome        2       3\n"
        "San Jose    3       2\nOslo        4       5\nLima        5       4\n"
    ),
    "aligned, with units": "a (mm) b (kg)\n" + BODY.replace(",", " "),
    "a short row of units": "  year  x    y\n          degC\n"
    + "".join(f"  2001  {r[0]}  {r[2]}.0\n" for r in BODY.split()).replace("2001", "same"),
    "two rows of names behind #": "#x y\n#mm kg\n" + BODY.replace(",", " "),
    "a preamble behind %": "% made on 3 May, 2024\n% x, y\n\n" + BODY.replace(",", "  "),
    "a preamble behind @": '# plot\n@    title "Drift"\n@ s0 line 1 2\n@TYPE xy\n' + BODY.replace(",", "   "),
    "a blank cell that position settles": (
        "note    x    y\n  ok    1    1\n        2    3\n  ok    3    2\n        4    5\n  ok    5    4\n"
    ),
    "a blank cell and a remark": (
        "flag    x    y\n   a    1    1\n   b    2    3\n        3    2   redone\n"
        "   a    4    5\n   b    5    4\n"
    ),
    "numbers that ran together": "    x    y\n  1.0  1.0\n  2.0  3.0\n  3.0  2.0\n  4.05.000\n  5.0  4.0\n",
    "a name with a space among words": "town  x y\nRome  1 1\nOslo  2 3\nSt Bo 3 2\nLima  4 5\nBern  5 4\n",
    "Fortran exponents": "x y\n0.1D+01 1.0D+00\n2.0d+00 30.D-01\n3 2\n4 5\n5 4\n",
    "an instrument's sections": (
        "[Header]\nVersion,5.1\nOperator,K\n\n[Settings]\nRange,0,100\nOffset,1,2\n\n[Data]\nx,y\n"
        + BODY
        + "\n[Result]\nPeak,5.2\nStatus,OK\n\n[End]\n"
    ),
    "details after the table": "x,y\n" + BODY + "\nOperator,K\nSamples,5\n",
    "files joined with their titles": "Log\n# at 10:00\nx,y\n1,1\n2,3\nLog\n# at 11:30\nx,y\n3,2\n4,5\n5,4\n",
    "a header of years again": "id,2019,2020\nA,1,1\nB,2,3\nid,2019,2020\nC,3,2\nD,4,5\nE,5,4\n",
    "years under a group name": ",Year,Year\nid,2019,2020\n" + LABELLED,
    "a message in a log": "x,y\n1,1\n2,3\nsensor restarted\n3,2\n4,5\n5,4\n",
    "an unnamed column that is seldom filled": "x,y,\n1,1,\n2,3,234\n3,2,\n4,5,\n5,4,\n",
    "labels with spaces": "name\tx\ty (mAU)\n"
    + "".join(f"Vial {i}\t{r[0]}\t{r[2]}\n" for i, r in enumerate(BODY.split())),
    "lists of numbers": "x,y,refs\n" + BODY.replace("\n", ",3486;3333;3683\n"),
    "lists of numbers, no header": BODY.replace("\n", ",3486;3333;3683\n"),
    "phone numbers": "x,y,phone no. (home)\n" + BODY.replace("\n", ",03 1234 5678\n"),
    "decimal commas between spaces": "1,0 1,0\n2,0 3,0\n3,0 2,0\n4,0 5,0\n5,0 4,0\n",
    "labels like comments": "id,x,y\nA,1,1\n# 3 kiln,2,3\n#old,3,2\n@b,4,5\n% C,5,4\n",
    "a name that starts with %": "%Cu,y\n" + BODY,
    "a title with commas over decimal commas": "Sample 4, run 2\n"
    + BODY.replace(",", ",0\t").replace("\n", ",0\n"),
    "a setting with a decimal comma": "Time (s): 1,5\n" + BODY.replace(",", ",0;").replace("\n", ",0\n"),
    "commas behind @": "@ view 0.1, 0.1, 0.7, 0.8\n@ legend 0.7, 0.8, 1, 2\n" + BODY.replace(",", " "),
    "a row commented out": "no,x,y\n1,1,1\n2,2,3\n# 9,9,9\n3,3,2\n4,4,5\n5,5,4\n",
    "settings and a keyword": "UNITS\tNM\nFIRST\t1.0\nLAST\t5.0\nXYDATA\n" + BODY.replace(",", "\t"),
    "a sentence that ends a log": "x y\n" + BODY.replace(",", " ") + "Loop time of 1.5 on 4 procs\n",
    "R's print of numbers that rise": (
        "  Days Mass\n1    1  1.0\n2    2  3.0\n3    3  2.0\n4    4  5.0\n5    5  4.0\n"
    ),
    "R's print of names with spaces": (
        "           x y\nMazda RX4  1 1\nValiant    2 3\nMerc 240 D 3 2\nFiat 128   4 5\nLotus      5 4\n"
    ),
    "a name with a space over an index": (
        "    x  peak area\n5   1          1\n3   2          3\n8   3          2\n"
        "1   4          5\n10  5          4\n"
    ),
    "statistics under a heading": "id,x,y\n" + LABELLED + "\nSummary\nMean,3,3\nSD,1.58,1.58\n",
    "names that do not line up": "id\tx\tremark\ty\n"
    + "".join(f" {99 * int(r[0]):4}s {r[0]:>3} ok {r[2]:>9}\n" for r in BODY.split()),
    "labels padded by count": "地域 x y\n東京  1 1\n北海道 2 3\n津   3 2\n東京  4 5\n北海道 5 4\n",
    "runs of tabs": "name\t\tx\ty\nAl\t\t1\t1\nAlexander\t2\t3\nBo\t\t3\t2\nCy\t\t4\t5\nDi\t\t5\t4\n",
    "tabs or spaces": "x\ty\n1 1\n2\t3\n3   2\n4\t5\n5\t4\n",
    "timestamps and numbers that fill their width": (
        "               time   x   y\n2024-01-01 10:30:00   1   1\n2024-01-02 10:30:00   2   3\n"
        "2024-01-03 10:30:00   3   2\n2024-01-04 10:30:00 4.0 5.0\n2024-01-05 10:30:00 5.0 4.0\n"
    ),
    "timestamps next to an index that widens": "                  time  x  y\n"
    + "".join(f"{n:<2} 2024-01-{n:02} 10:30:00  {r[0]}  {r[2]}\n" for n, r in enumerate(BODY.split(), 8)),
    "a column called %": "%,y\n" + BODY,
    "a count of rows between spaces": "x y\n" + BODY.replace(",", " ") + "(5 rows)\n",
    "full-width spaces": "x　y\n" + BODY.replace(",", "　"),
    "ruled": "x    y\n---  ---\n" + BODY.replace(",", "    "),
    "number forms": 'x,y\n+1,１\n002,3.\n.3e1,"=""2"""\n 4 ,¥5\n5%,4円\n',
}
