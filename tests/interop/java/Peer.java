import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.brotli.dec.BrotliInputStream;

/** parquet-java as a peer. ../interop.py describes the two commands. */
public final class Peer {
    private static final Configuration HADOOP = new Configuration(false);

    /** parquet-java comes without a Brotli codec. */
    @SuppressWarnings("deprecation")
    private static final class Codecs extends CodecFactory {
        Codecs() {
            super(HADOOP, 0);
        }

        @Override
        protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
            if (codec != CompressionCodecName.BROTLI) return super.createDecompressor(codec);
            return new BytesDecompressor() {
                @Override
                public BytesInput decompress(BytesInput page, int size) throws IOException {
                    return BytesInput.from(new BrotliInputStream(page.toInputStream()).readAllBytes());
                }

                @Override
                public void decompress(ByteBuffer page, int pageSize, ByteBuffer out, int size)
                        throws IOException {
                    out.put(decompress(BytesInput.from(page.slice().limit(pageSize)), size).toByteArray());
                }

                @Override
                public void release() {}
            };
        }
    }

    private static ParquetReader.Builder<Group> open(String path) {
        var builder = new ParquetReader.Builder<Group>(new LocalInputFile(Path.of(path))) {
            @Override
            protected ReadSupport<Group> getReadSupport() {
                return new GroupReadSupport();
            }
        };
        return builder.withCodecFactory(new Codecs()).usePageChecksumVerification();
    }

    private static List<Group> readAll(ParquetReader.Builder<Group> builder) throws IOException {
        var rows = new ArrayList<Group>();
        try (var reader = builder.build()) {
            for (Group row; (row = reader.read()) != null; ) rows.add(row);
        }
        return rows;
    }

    private static void copy(String input, String output, String version, String codec) throws IOException {
        List<Group> rows = readAll(open(input));
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(Path.of(output)))
                .withType((MessageType) rows.get(0).getType())
                .withWriterVersion(WriterVersion.fromString("v" + version))
                .withCompressionCodec(CompressionCodecName.valueOf(codec.toUpperCase(Locale.ROOT)))
                .build()) {
            for (Group row : rows) writer.write(row);
        }
    }

    private static Object valueOf(Group row, String column) {
        if (row.getFieldRepetitionCount(column) == 0) return null;
        return switch (row.getType().getType(column).asPrimitiveType().getPrimitiveTypeName()) {
            case INT32 -> (Object) row.getInteger(column, 0);
            case INT64 -> (Object) row.getLong(column, 0);
            case FLOAT -> (Object) row.getFloat(column, 0);
            case DOUBLE -> (Object) row.getDouble(column, 0);
            default -> row.getBinary(column, 0);
        };
    }

    private static <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsLtGt>
            FilterPredicate compare(C column, String test, T value) {
        return switch (test) {
            case "less" -> FilterApi.lt(column, value);
            case "greater" -> FilterApi.gt(column, value);
            case "equal" -> FilterApi.eq(column, value);
            default -> FilterApi.eq(column, null);
        };
    }

    private static FilterPredicate predicate(String column, String test, Object value) {
        if (value instanceof Integer number) return compare(FilterApi.intColumn(column), test, number);
        if (value instanceof Long number) return compare(FilterApi.longColumn(column), test, number);
        if (value instanceof Float number) return compare(FilterApi.floatColumn(column), test, number);
        if (value instanceof Double number) return compare(FilterApi.doubleColumn(column), test, number);
        return compare(FilterApi.binaryColumn(column), test, (Binary) value);
    }

    private static BitSet keptRows(String path, List<Group> whole, String[] query) throws IOException {
        String means = query[0], column = query[1];
        Group example = whole.get(Integer.parseInt(query[3]));
        var wanted = new MessageType("schema", example.getType().getType("id"), example.getType().getType(column));
        var builder = open(path)
                .set(ReadSupport.PARQUET_READ_SCHEMA, wanted.toString())
                .withFilter(FilterCompat.get(predicate(column, query[2], valueOf(example, column))))
                .useRecordFilter(false)
                .useDictionaryFilter(false)
                .useStatsFilter(means.equals("statistics"))
                .useColumnIndexFilter(means.equals("index"))
                .useBloomFilter(means.equals("bloom"));
        var kept = new BitSet();
        for (Group row : readAll(builder)) {
            int id = (int) row.getLong("id", 0);
            if (!Objects.equals(valueOf(row, column), valueOf(whole.get(id), column)))
                throw new AssertionError(String.join(" ", query) + ": skipping changed row " + id);
            kept.set(id);
        }
        return kept;
    }

    private static void filter(String path) throws IOException {
        List<Group> whole = readAll(open(path));
        var queries = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = queries.readLine()) != null; ) {
            BitSet kept = keptRows(path, whole, line.split(" "));
            for (int start, end = 0; (start = kept.nextSetBit(end)) >= 0; ) {
                end = kept.nextClearBit(start);
                System.out.print(start + ":" + end + " ");
            }
            System.out.println();
        }
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("copy")) copy(arguments[1], arguments[2], arguments[3], arguments[4]);
        else filter(arguments[1]);
    }
}
