/* Excel's workbooks. They start as any zip archive does, so the reader of .npz hands them on. */
#ifndef FORMATS_WORKBOOK_XLSX_H
#define FORMATS_WORKBOOK_XLSX_H

#include "data/reading.h"
#include "formats/arrays/zip.h"

#define WORKBOOK_PART "xl/workbook.xml"

/* For an archive that has that part. */
bool xlsx_open(opened_file *from, zip_reader *archive);

#endif
