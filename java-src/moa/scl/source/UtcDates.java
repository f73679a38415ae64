package moa.scl.source;

import java.text.SimpleDateFormat;
import java.util.Locale;
import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.DateAttributeInfo;

/** A date attribute that reads alike on every machine. Weka's own uses the machine's time zone and language. */
final class UtcDates extends Attribute {
    private static final long serialVersionUID = 1L;

    private static final class Format extends DateAttributeInfo {
        private static final long serialVersionUID = 1L;

        Format(String pattern) {
            super(pattern);
            m_DateFormat = new SimpleDateFormat(pattern, Locale.US);
            m_DateFormat.setLenient(false);
            m_DateFormat.setTimeZone(TimeZone.getTimeZone("UTC"));
        }
    }

    UtcDates(Attribute dates) {
        super(dates.name(), dates.getDateFormat());
        m_AttributeInfo = new Format(dates.getDateFormat());
    }
}
