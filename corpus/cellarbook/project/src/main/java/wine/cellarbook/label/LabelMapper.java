package wine.cellarbook.label;

import java.util.Optional;
import org.apache.ibatis.annotations.*;

@Mapper
interface LabelMapper {

  record Wine(String winery, String name, String variety, int vintage, String notes) {}

  @Select("select code from labels where batch_id = #{batchId}")
  Optional<String> codeOf(String batchId);

  @Update("merge into labels (batch_id, code, notes) key (batch_id) values (#{batchId}, #{code}, #{notes})")
  void save(String batchId, String code, String notes);

  @Select("""
      select w.name as winery, b.name, b.variety, b.vintage, l.notes
      from labels l join batches b on b.id = l.batch_id join wineries w on w.id = b.winery_id
      where l.code = #{code}""")
  Optional<Wine> wine(String code);
}
